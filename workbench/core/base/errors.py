"""The one error that is the user's to mend."""

from workbench.core.base.notices import Remedy


class InputError(ValueError):
    """Bad input. The message names the cause and the way out.

    `settings` are those that would mend it, such as "separator". Each front end says where they are found.
    """

    def __init__(self, message: str, remedies: tuple[Remedy, ...] = (), settings: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.remedies, self.settings = remedies, settings
