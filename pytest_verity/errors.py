"""The errors that this package raises. Each message names the cause and what to do next."""

from collections.abc import Iterable


class VerityError(Exception):
    """The base class of this package's errors. An error is never a decision about an answer.

    Example:
        try:
            result = verity.ask(question, evidence)
        except VerityError:
            return "Sorry, I can't answer that right now."
    """


class SettingsError(VerityError, ValueError):
    """A setting or a policy is missing, or has a value that can't be used.

    It is raised at start-up: by `Verity.from_env`, by `Policy.load`, or as pytest's exit status 4.
    """


class ProviderError(VerityError):
    """A model could not be called in time, or its reply was no completion.

    Failures that may pass have already been retried. The message never holds a key.

    Attributes:
        draft: The answer that `Verity` was verifying, which may be false. None if there was none.
    """

    draft: str | None = None


class FatalProviderError(ProviderError):
    """A failure that every later call would share, such as a bad key or a spent quota."""


class EmptyDraftError(VerityError):
    """The model or the application gave no text to verify."""


class TargetError(VerityError):
    """The application raised, or returned no answer. The message holds its own traceback."""


class HookError(VerityError):
    """An extension's hook is misspelt, raised, or returned something that it may not.

    The message names the hook's file and line. What the hook raised is the error's `__cause__`.
    """


def closest(word: str, choices: Iterable[str], *, cutoff: float = 0.6) -> str | None:
    """The choice that `word` was probably meant to be, in any letter case, or None.

    `cutoff` is the least similarity that counts, from 0 to 1.
    """
    from difflib import get_close_matches

    spellings = {choice.lower(): choice for choice in choices}
    # Comparing takes quadratic time, and no name is longer than this.
    matches = get_close_matches(word[:80].strip().lower(), spellings, n=1, cutoff=cutoff)
    return spellings[matches[0]] if matches else None


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The advice for an unknown name: "did you mean 'accept'?", or else "use one of a, b, c"."""
    choices = list(choices)
    if meant := closest(word, choices):
        return f"did you mean {meant!r}?"
    return f"use one of {', '.join(choices)}"
