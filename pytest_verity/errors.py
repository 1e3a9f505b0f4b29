"""The errors that this package raises. Each message names the cause and what to do next."""


class VerityError(Exception):
    """The base of every error below. None of them is ever a decision."""


class SettingsError(VerityError, ValueError):
    """A setting is missing or has a value that can't be used."""


class ProviderError(VerityError):
    """A model could not be called, or its reply was no completion."""


class FatalProviderError(ProviderError):
    """A failure that every later call would share, such as a bad key or a spent quota."""


class EmptyDraftError(VerityError):
    """The model or the application gave no text to verify."""


class HookError(VerityError):
    """An extension's hook raised, or returned something that it may not."""
