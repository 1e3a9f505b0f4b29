"""Our own sentences to an asker, in the language of the draft. `messages.toml` has them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeAlias

from pytest_verity.errors import SettingsError, did_you_mean
from pytest_verity.text.markdown import without_code

# By name, a sentence for every language. Or by a language's code, its own sentences by name.
Replacements: TypeAlias = Mapping[str, str | Mapping[str, str]]

_FALLBACK = "en"
_SAMPLE = 1_000  # characters of a text that are enough to tell its language
_WORD = re.compile(r"\b[^\W\d_]+\b|[¿¡]")
_CHARACTERS_A_WORD = 2  # in a language that is told by its script


class _Language(NamedTuple):
    sentences: Mapping[str, str]
    words: frozenset[str]
    letters: frozenset[str]
    script: str

    def score(self, text: str, words: list[str]) -> float:
        """About how many of the text's `words` show that it is in this language."""
        if self.script:
            characters = [] if text.isascii() else re.findall(f"[{self.script}]", text)
            return len(characters) / _CHARACTERS_A_WORD
        score: float = sum(map(self.words.__contains__, map(str.lower, words)))
        for word in () if text.isascii() else words:
            # A name may be spelt as in any language.
            if not word.isascii() and not word.istitle():
                is_spelt_so = all(c.isascii() or c in self.letters for c in word.lower())
                score += 0.5 if is_spelt_so else -1
        return score


@cache
def _languages() -> dict[str, _Language]:
    import tomllib

    tables = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    languages = {}
    for code, table in tables.items():
        words, letters, script = (table.pop(key, "") for key in ("words", "letters", "script"))
        languages[code] = _Language(table, frozenset(words.split()), frozenset(letters), script)
    return languages


def language_of(draft: str, question: str = "") -> str:
    """The code of the draft's language, such as "de". It is "en" where none of ours fits.

    The question settles what a short draft leaves open.
    """
    prose = (without_code(each[:_SAMPLE]) for each in (draft, question))
    samples = [(text, _WORD.findall(text)) for text in prose]
    scores = {
        code: tuple(language.score(*each) for each in samples)
        for code, language in _languages().items()
    }
    best = max(scores, key=scores.__getitem__)  # the first, on a tie
    return best if scores[best] > (0, 0) and _languages()[best].sentences else _FALLBACK


class Messages:
    """Our sentences, with a team's own in the place of any.

    Example:
        >>> messages = Messages({"de": {"no_answer": "Das weiß ich nicht."}})
        >>> messages.for_draft("Der Versand kostet 5 €.", "")["no_answer"]
        'Das weiß ich nicht.'
    """

    def __init__(self, replacements: Replacements | None = None) -> None:
        if not isinstance(replacements, Mapping | None):
            raise SettingsError('messages must be a dict, such as {"no_answer": "Sorry!"}')
        self._for_all: dict[str, str] = {}
        self._by_language: dict[str, dict[str, str]] = {}
        for key, value in (replacements or {}).items():
            codes = [code for code, language in _languages().items() if language.sentences]
            if not isinstance(value, Mapping):
                self._for_all |= _checked({key: value})
            elif key in codes:
                self._by_language[key] = _checked(value)
            else:
                raise SettingsError(
                    f"messages has the language {key!r}, which can't be told from a draft: use one "
                    f"of {', '.join(codes)}, or give your sentences under no language"
                )

    def for_draft(self, draft: str, question: str) -> dict[str, str]:
        """The sentences that go with this draft, by name."""
        code = language_of(draft, question)
        return {**_languages()[code].sentences, **self._for_all, **self._by_language.get(code, {})}


def _checked(sentences: Mapping[str, str]) -> dict[str, str]:
    names = _languages()[_FALLBACK].sentences
    for name, text in sentences.items():
        if name not in names:
            raise SettingsError(f"messages has no {name!r}: {did_you_mean(str(name), names)}")
        if not isinstance(text, str):
            raise SettingsError(f"messages: {name} must be a text, not {type(text).__name__}")
    return dict(sentences)
