"""The one error that is the user's to mend."""

from workbench.core.base.notices import Remedy

_SETTINGS = {"merge_classes": "merge_classes", "drop_class": "drop_classes"}  # by the action of a remedy


class InputError(ValueError):
    """Bad input. The message names the cause and the way out.

    `settings` are those that would mend it, such as "separator". Each front end says where they are found.
    """

    def __init__(self, message: str, remedies: tuple[Remedy, ...] = (), settings: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.remedies, self.settings = remedies, settings

    @property
    def examples(self) -> list[tuple[str, tuple[str, ...]]]:
        """The remedies that are settings, each with its values."""
        return [(_SETTINGS[each.action], each.values) for each in self.remedies if each.action in _SETTINGS]

    def worded(self, settings: str, examples: str = "") -> str:
        """The message, with a front end's own words for the settings and the examples."""
        return str(self) + (f" ({settings})" if settings else "") + (f" For example: {examples}" if examples else "")
