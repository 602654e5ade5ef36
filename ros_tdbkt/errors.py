"""The error that users see."""


class InputError(ValueError):
    """Something the user can mend. The message names the file, the place and the cause."""
