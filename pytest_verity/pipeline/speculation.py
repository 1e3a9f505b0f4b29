"""Whether a question asks for a judgement or a prediction, which no evidence could verify."""

from __future__ import annotations

import re
from collections.abc import Sequence

from pytest_verity.pipeline import coverage
from pytest_verity.pipeline.evidence import Evidence
from pytest_verity.pipeline.question import Ask
from pytest_verity.pipeline.text import listed
from pytest_verity.pipeline.text.words import spelling

_JUDGEMENT = re.compile(
    r"\b(?:do you (?:think|believe|reckon|expect)|would you (?:say|recommend|advise|bet|choose|"
    r"pick)|(?:your|a|best) (?:honest )?(?:guess|opinion|prediction|gut|hunch|bet)|speculate|"
    r"^predict|(?:can|could) you (?:predict|guess|estimate|forecast)|how likely|likely to|"
    r"is it likely|what are the (?:chances|odds)|(?:good|wise|safe) (?:idea|investment|bet)|"
    r"worth (?:it|buying|investing))\b"
)
_OUTCOME = (
    r"next (?:year|quarter|month|season|decade)|in the (?:future|long)|in (?:20\d\d|\w+ years)|"
    r"by (?:20\d\d|the end)|ever|again|eventually|on time|in time|succeed|successful|win|lose|"
    r"rise|fall|grow|fail|beat|recover|improve|survive|increase|drop|decline|profitable|"
    r"go (?:up|down|bankrupt)|outperform|hit|reach|meet|keep \w+ing|become|replace|be enough"
)
# These ask for a guess only if the evidence doesn't itself say what will or should happen.
_OPEN_FUTURE = re.compile(
    rf"\b(?:will|going to|would|could|might)\b(?! (?:you|i need|i have)\b).*\b(?:{_OUTCOME})\b"
    r"|\bwould\b.*\bif\b|\bwhat (?:if|would happen)\b|^should (?:i|we|they|the)\b"
    r"|^(?:which|who) (?:\w+ ){0,3}(?:is|would be) (?:the )?(?:better|best)\b"
)
_CUES = listed(
    "you your guess opinion prediction gut hunch bet speculate predict likely chances odds idea "
    "investment worth will going would could might if should better best"
)
_DIRECTIVE = listed("will should must shall if recommend recommended scheduled due best better")


def is_speculative(asks: Sequence[Ask], evidence: Evidence) -> bool:
    """True for "do you think…?", and for a question about a future that isn't documented."""
    question = asks[0].question.lower()
    if _CUES.isdisjoint(spelling(question)):
        return False
    return bool(_JUDGEMENT.search(question)) or any(
        _OPEN_FUTURE.search(ask.text[:400].lower()) and not _documented(ask, evidence)
        for ask in asks
    )


def _documented(ask: Ask, evidence: Evidence) -> bool:
    return any(
        (not _DIRECTIVE.isdisjoint(fact.lows) or not fact.whole.subject)
        and not coverage.objection(ask, [fact], evidence, doubted=True)
        for fact in evidence.nearest(ask.topic)
    )
