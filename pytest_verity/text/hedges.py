"""The English words that mark a statement as a guess, such as "probably"."""

from __future__ import annotations

import re

from pytest_verity.text.patterns import pattern

IS = r"(?: is|['’]s)"
I_WOULD = r"I(?: would|['’]d)?"
_GUESS = (
    r"my (?:best )?(?:guess|hunch|bet|estimate|opinion|view|gut feeling)(?: is| would be)?"
    rf"(?: that)?|{I_WOULD} (?:guess|think|believe|suspect|expect|imagine|reckon|estimate|assume|"
    r"say|bet|lean|pick|choose)(?: that)?|if I had to guess|in my (?:opinion|view)|"
    rf"(?:that|this|it){IS} (?:only |just )?(?:an? )?(?:guess|speculation|assumption)"
)
HEDGE = pattern(
    rf"\b(?:{_GUESS}|(?:the \w+ |this |which |it )?(?<!\bI )suggest(?:s|ing)?(?: that)?|"
    rf"(?:it{IS} |most |very |more )?(?:un)?likely(?: that)?|probabl[ye]|possibly|perhaps|maybe|"
    rf"presumably|apparently|plausibl[ye]|it{IS} possible(?: that)?|(?:it )?seems?(?: that| to)?|"
    r"it appears(?: that)?|appears? to|might|assuming|on the assumption|supposing|chances are|"
    r"low[ -]confidence|speculative)\b,?",
    re.IGNORECASE,
)
POSSIBILITY = pattern(r"\b(?:may|could)\b(?! not\b)")


def is_hedged(statement: str) -> bool:
    """Whether a statement holds a hedge or a stated assumption."""
    return bool(HEDGE.search(statement) or POSSIBILITY.search(statement))
