"""How a name stands in its clause: as an owner, a place, or the only one of its kind."""

from __future__ import annotations

from pytest_verity.rules.reading import Reading
from pytest_verity.rules.words import Word
from pytest_verity.text import english
from pytest_verity.text.patterns import pattern

Name = tuple[Word, ...]

ASKS_FOR_NAME = frozenset({"who", "whom", "where", "which", "what"})
_ONE_OF_MANY = pattern(
    r"\b(?:(?:is|are|was|were|has|have) an?|one of|also|among|includ\w+|such as|like)\b"
)


def terms(name: Name) -> frozenset[str]:
    """The stems of a name's words."""
    return frozenset(word.stem for word in name)


def spelling(name: Name) -> str:
    """A name as it was written."""
    return " ".join(word.text for word in name)


def owns(name: Name) -> bool:
    """Whether a name is a possessive, as in "Acme's fee"."""
    return "'" in name[-1].text


def leading(reading: Reading, question: Reading) -> list[Name]:
    """The clause's first word as a name, where the question asks for one.

    Its capital proves nothing, since every first word has one.
    """
    if not (reading.words and reading.english) or ASKS_FOR_NAME.isdisjoint(question.spellings):
        return []
    first, *rest = reading.words
    if not (first.capital and first.sort == "term") or first.low.endswith(("ing", "ly")):
        return []
    if first.stem in reading.name_terms | question.terms or reading.values:
        return []
    stands_alone = not first.verb and not any(word.sort == "term" for word in rest)
    if stands_alone and "what" not in question.spellings:  # "Oslo."
        return [(first,)]
    is_defined = [word.low for word in rest[:2]] in (["is", "the"], ["was", "the"])
    acts = bool(rest) and rest[0].verb and not first.low.endswith("s")  # "Ada signed it."
    return [(first,)] if is_defined or (acts and "who" in question.spellings) else []


def slot(reading: Reading, name: frozenset[str]) -> str:
    """How a name is joined to its clause: by a preposition of place or direction, or otherwise."""
    before = ""
    for word in reading.words:
        if word.stem in name:
            break
        if word.low not in english.DETERMINERS:
            before = word.low
    if before in ("in", "at", "on"):
        return "place"
    return before if before in ("to", "from", "for", "with") else ""


def exclusive(reading: Reading) -> bool:
    """Whether the clause leaves no room for a second name: "is the owner", not "is a member"."""
    return not _ONE_OF_MANY.search(" ".join(word.low for word in reading.words))
