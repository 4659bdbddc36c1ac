"""The one error that is the user's to mend."""

from workbench.core.notices import Remedy


class InputError(ValueError):
    """Bad input. The message names the cause and the way out, and is shown as it stands."""

    def __init__(self, message: str, remedies: tuple[Remedy, ...] = ()) -> None:
        super().__init__(message)
        self.remedies = remedies
