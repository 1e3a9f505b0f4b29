"""Whether a question asks for a judgement or a prediction, which no evidence could verify."""

from __future__ import annotations

from collections.abc import Sequence

from pytest_verity.rules import coverage, similarity
from pytest_verity.rules.index import Fact, Index
from pytest_verity.rules.question import Ask
from pytest_verity.rules.words import spelling
from pytest_verity.text import listed
from pytest_verity.text.patterns import pattern

# These ask for an opinion, whatever the evidence says.
_JUDGEMENT = pattern(
    r"\b(?:do you (?:think|believe|reckon|expect|suspect|suppose)|would you (?:say|recommend|"
    r"advise|bet|choose|pick)|(?:your|a|best) (?:honest )?(?:guess|opinion|prediction|gut|hunch|"
    r"bet)|speculate|^predict|(?:can|could) you (?:predict|guess|estimate|forecast)|how likely|"
    r"likely to|(?:is it|most) likely|what are the (?:chances|odds)|worth (?:it|\w+ing)|"
    r"(?:good|wise|safe) (?:idea|investment|bet)|(?:why|what|how|who) might)\b"
)
_OUTCOME = (
    r"next (?:year|quarter|month|season|decade)|in the (?:future|long)|in (?:20\d\d|\w+ years)|"
    r"by (?:20\d\d|the end)|ever|again|eventually|on time|in time|succeed|successful|win|lose|"
    r"rise|fall|grow|fail|beat|recover|improve|survive|increase|drop|decline|profitable|better|"
    r"best|go (?:up|down|bankrupt)|outperform|hit|reach|keep \w+ing|become|be enough"
)
# These ask for a guess unless the evidence itself says what will or should happen.
_FORECAST = pattern(
    rf"\b(?:will|going to|would|could|might)\b(?! (?:you|i need|i have)\b).*\b(?:{_OUTCOME})\b"
    r"|\bwould\b.*\bif\b|\bwhat (?:if|would happen)\b|^should (?:i|we|they|the)\b"
    r"|^(?:which|who) (?:\w+ ){0,3}is (?:the )?(?:better|best)\b"
)
# "Will it rain?" is a guess unless a standing rule answers it. "Will I be charged?" is none.
_FUTURE = pattern(
    r"^(?:will|could|might|would|(?:is|are) .* going to) "
    r"(?!(?:you|i|there)\b)(?!.*\bbe \w+(?:ed|able)\b)"
)
# The patterns are slow, and each needs one of these words.
_CUES = listed(
    "you your guess opinion prediction gut hunch bet speculate predict likely chances odds idea "
    "investment worth will going would could might if should better best"
)
_LONGEST_PART = 400  # characters that the patterns look at
_DIRECTIVE = listed("will should must shall if recommend recommended scheduled due best better")


def is_speculative(asks: Sequence[Ask], evidence: Index) -> bool:
    """Whether the question asks for an opinion, or about a future that isn't documented."""
    question = asks[0].question.lower() if asks else ""
    if _CUES.isdisjoint(spelling(question)):
        return False
    if _JUDGEMENT.search(question):
        return True
    for ask in asks:
        text = ask.text[:_LONGEST_PART].lower()
        if _FORECAST.search(text):
            if not any(map(_directs, _answers(ask, evidence))):
                return True
        elif len(asks) == 1 and _FUTURE.match(text):
            return all(similarity.tense(fact.whole) == "past" for fact in _answers(ask, evidence))
    return False


def _answers(ask: Ask, evidence: Index) -> list[Fact]:
    near = evidence.nearest(ask.topic)
    return [fact for fact in near if not coverage.objection(ask, [fact], evidence, doubted=True)]


def _directs(fact: Fact) -> bool:
    """Whether a fact says what will or should happen, or is a command."""
    return bool(_DIRECTIVE & fact.sentence_words) or not fact.whole.subject
