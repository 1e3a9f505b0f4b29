"""The four tiers of inference: hedges, leaps, advice, and answers to speculative questions."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from pytest_verity.pipeline.evidence import Fact

_GUESS = (
    r"(?:my (?:best )?(?:guess|hunch|bet|estimate|opinion|view|gut feeling)(?: is| would be)?(?: that)?|"
    r"I(?: would|['’]d)? (?:guess|think|believe|suspect|expect|imagine|reckon|estimate|assume|say|"
    r"bet|lean|pick|choose)(?: that)?|if I had to guess|in my (?:opinion|view)|"
    r"(?:that|this|it)(?: is|['’]s) (?:only |just )?(?:an? )?(?:guess|speculation|assumption))"
)
_HEDGE = re.compile(
    rf"\b(?:{_GUESS}|(?:the \w+ |this |which |it )?(?<!\bI )suggest(?:s|ing)?(?: that)?|"
    r"(?:it(?: is|['’]s) |most |very |more )?(?:un)?likely(?: that)?|probabl[ye]|possibly|perhaps|maybe|"
    r"presumably|apparently|plausibl[ye]|it(?: is|['’]s) possible(?: that)?|(?:it )?seems?(?: that| to)?|"
    r"it appears(?: that)?|appears? to|might|assuming|on the assumption|supposing|chances are|"
    r"low[ -]confidence|speculative)\b,?",
    re.IGNORECASE,
)
_POSSIBILITY = re.compile(r"\b(?:may|could)\b(?! not\b)")
_LEAP = re.compile(
    r"\b(?:therefore|thus|hence|consequently|as a result(?! of)|it follows that|clearly|obviously|"
    r"(?:this|that|which) (?:means|implies|shows|proves|indicates)(?: that)?|in conclusion)\b,?"
    r"|^(?:so|meaning)\b,?",
    re.IGNORECASE,
)
_ADVICE = re.compile(
    r"\b(?:should(?:n['’]t)?|ought to|had better|I(?: would|['’]d)? (?:recommend|advise|suggest)|"
    r"it(?: is|['’]s) (?:advisable|recommended|best|wise)|(?:is|are) (?:advised|recommended))\b",
    re.IGNORECASE,
)
_FORECAST = re.compile(
    r"^(?:yes|no)\b|\b(?:will|would|won['’]t|going to|better|best|worse|worst|caused|to blame)\b",
    re.IGNORECASE,
)

# The evidence's own words for each tier. A claim that repeats them infers nothing.
_DOUBT = frozenset(
    "may might could likely unlikely probably probable possibly possible perhaps suggest suggests "
    "suggesting seems seem appears appear expected assuming estimated believed".split()
)
_PERMISSION = _DOUBT | frozenset("can allowed permitted able option optional entitled".split())
_REASONING = frozenset(
    "therefore thus hence consequently result means so because since due".split()
)
_DUTY = frozenset(
    "should must ought recommend recommends recommended advise advised required need needs best".split()
)


class Inference(NamedTuple):
    """Why a claim counts as inferred, and whether it says so itself."""

    reason: str
    marked: bool


def without_markers(claim: str) -> str:
    """What a claim says, less its "I guess" or "therefore". A modal verb stays."""
    bare = _LEAP.sub("", _HEDGE.sub(lambda found: "might" if found[0] == "might" else "", claim))
    return bare.strip(" ,") if any(map(str.isalnum, bare)) else claim


def is_marked(claim: str) -> bool:
    """Whether a claim holds a hedge or a stated assumption."""
    return bool(_HEDGE.search(claim) or _POSSIBILITY.search(claim))


def detect(claim: str, sources: Iterable[Fact], *, confirmed: bool) -> Inference | None:
    """The first three tiers. `sources` are the facts that the claim rests on."""
    sources = list(sources)
    said = frozenset().union(*[fact.lows for fact in sources])
    if (hedge := _HEDGE.search(claim)) and said.isdisjoint(_DOUBT):
        return Inference(f'it is hedged ("{hedge[0].strip(" ,")}")', True)
    if (modal := _POSSIBILITY.search(claim)) and said.isdisjoint(_PERMISSION):
        return Inference(f'it is hedged ("{modal[0]}")', True)
    if (leap := _LEAP.search(claim)) and not confirmed and said.isdisjoint(_REASONING):
        return Inference(f'it draws a conclusion ("{leap[0].strip(" ,")}")', is_marked(claim))
    commanded = any(not fact.whole.subject and fact.whole.terms for fact in sources)
    if (advice := _ADVICE.search(claim)) and said.isdisjoint(_DUTY) and not commanded:
        return Inference(f'it gives advice ("{advice[0]}")', is_marked(claim))
    return None


def judges(claim: str) -> bool:
    """The fourth tier: whether a claim gives the judgement that a speculative question asks for."""
    return bool(_FORECAST.search(claim))
