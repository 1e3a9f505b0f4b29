"""Lead-ins and headings that deny or forbid what stands under them.

Under "Never do any of the following:", the item "Share your password" has no "not" of its own, so
its words alone say the opposite of what the document means.
"""

from __future__ import annotations

from pytest_verity.rules import languages
from pytest_verity.text.markdown import plain
from pytest_verity.text.patterns import pattern
from pytest_verity.text.sentences import Piece
from pytest_verity.text.words import normalise

_DENIAL = pattern(
    r"\b(?:not|no|never|none|neither|nothing|don'ts|avoid|refrain|prohibit\w*|forbid\w*|banned|"
    r"disallowed|exclu(?:de[sd]?|sions?)|unsupported|ineligible|unacceptable|myths?|"
    rf"misconceptions?|false|untrue|{languages.DENIALS})\b|{languages.UNSPACED_DENIALS}"
)
# A denial in these phrases is not of what follows: "If it doesn't start, try these:".
_BESIDE_THE_POINT = pattern(
    r"\b(?:if|when|unless|why|to avoid(?= \w))\b(?:(?!\b(?:never|avoid)\b)[^,:])*"
    r"|\bnot (?:only|limited|forget)\b|\b(?:no|not) \w+ than\b|\b(?:at|with) no\b|\bno(?:-|\. ?\d)"
)
_POINTS_AHEAD = pattern(r"(?i)\b(?:following|these|below)\b")
_OF_STATEMENTS = pattern(
    r"(?i)\b(?:say|tell|claim|promise|myth|misconception|false|(?:un)?true)s?\b"
)
_COLONS = (":", "：")


class Scope:
    """Follows a document piece by piece, and knows which denial each piece stands under."""

    def __init__(self) -> None:
        self._headings: dict[int, str] = {}  # those that deny, by their level
        self._lead_in = ""
        self._in_list = False

    def denial_of(self, piece: Piece, text: str, *, has_subject: bool, before_item: bool) -> str:
        """The lead-in or heading that denies this next piece, with a colon. Empty if none does."""
        text = plain(text)
        if piece.kind == "heading":
            self._headings = {n: each for n, each in self._headings.items() if n < piece.level}
            self._lead_in = ""
            if denies(text):
                self._headings[piece.level] = with_colon(text)
            return ""
        is_line = piece.kind == "sentence"
        if is_line and self._in_list:
            self._lead_in = ""
        self._in_list = not is_line
        if _leads_in(text, before_list=is_line and before_item) and denies(text):
            self._lead_in = with_colon(text)
            return ""
        opening, colon, _ = text.partition(": ")
        if colon and _POINTS_AHEAD.search(opening) and denies(opening):
            return with_colon(opening)  # the list is on the same line
        denial = self._lead_in or next(reversed(self._headings.values()), "")
        if not denial or _OF_STATEMENTS.search(denial):
            return denial  # "Never say:" denies even "There is no fee"
        if is_line and (has_subject or text.endswith(_COLONS)):  # prose, or another list
            self._lead_in = ""
            return ""
        return "" if _denials(text) else denial  # "Theft is not covered" repeats "Exclusions"


def denies(lead_in: str) -> bool:
    """Whether a lead-in or a heading denies what follows it. The title "No fees" doesn't."""
    return any(each != "no" or lead_in.endswith(_COLONS) for each in _denials(lead_in))


def is_kept(claim: str, item: str) -> bool:
    """Whether a claim that rests on a denied item adds a denial to the item's own words."""
    return len(_denials(claim)) > len(_denials(item.rpartition(": ")[2]))


def with_colon(lead_in: str) -> str:
    """A lead-in or a heading as it is put in front of one of its items."""
    return lead_in.rstrip(":：.") + ":"


def _leads_in(text: str, *, before_list: bool) -> bool:
    is_title = text[-1:].isalnum()
    return text.endswith(_COLONS) or (
        before_list and (is_title or bool(_POINTS_AHEAD.search(text)))
    )


def _denials(text: str) -> list[str]:
    return _DENIAL.findall(_BESIDE_THE_POINT.sub("", normalise(text).lower()))
