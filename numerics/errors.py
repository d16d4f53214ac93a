class InputError(ValueError):
    """A user's mistake. The message is written to be shown as it is."""
