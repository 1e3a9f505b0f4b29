"""The four tiers of inference: hedges, leaps, advice, and answers to speculative questions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from pytest_verity.models import Status
from pytest_verity.rules.index import Fact
from pytest_verity.rules.words import spelling
from pytest_verity.text import listed
from pytest_verity.text.hedges import HEDGE, I_WOULD, IS, POSSIBILITY, is_hedged
from pytest_verity.text.patterns import pattern

_LEAP = pattern(
    r"\b(?:therefore|thus|hence|consequently|as a result(?! of)|it follows that|clearly|obviously|"
    r"(?:this|that|which) (?:means|implies|shows|proves|indicates)(?: that)?|in conclusion)\b,?"
    r"|^(?:so|meaning)\b,?",
    re.IGNORECASE,
)
_ADVICE = pattern(
    rf"\b(?:should(?:n['’]t)?|ought to|had better|{I_WOULD} (?:recommend|advise|suggest)|"
    rf"it{IS} (?:advisable|recommended|best|wise)|(?:is|are) (?:advised|recommended))\b",
    re.IGNORECASE,
)
# Each of those patterns needs one of these words, so most claims are spared them.
_CUES = listed(
    "my i guess speculation assumption suggest suggests suggesting likely unlikely probably "
    "probable possibly perhaps maybe presumably apparently plausible plausibly possible seem seems "
    "appear appears might assuming supposing chances confidence speculative may could therefore "
    "thus hence consequently result follows clearly obviously means implies shows proves indicates "
    "conclusion so meaning should shouldn ought better advisable recommended best wise advised"
)
_FORECAST = pattern(
    r"^(?:yes|no)\b|\b(?:will|would|won['’]t|going to|better|best|worse|worst|caused|to blame)\b",
    re.IGNORECASE,
)

# The evidence's own words for each tier. A claim that repeats them infers nothing.
_DOUBT = listed(
    "may might could likely unlikely probably probable possibly possible perhaps suggest suggests "
    "suggesting seems seem appears appear expected assuming estimated believed"
)
_PERMISSION = _DOUBT | listed("can allowed permitted able option optional entitled")
_REASONING = listed("therefore thus hence consequently result means so because since due")
_DUTY = listed(
    "should must ought recommend recommends recommended advise advised required need needs best"
)


class Inference(NamedTuple):
    """Why a claim counts as inferred, and whether it says so itself."""

    reason: str
    marked: bool

    @property
    def status(self) -> Status:
        """The status of such a claim."""
        return Status.MARKED_INFERENCE if self.marked else Status.UNMARKED_INFERENCE


def without_markers(claim: str) -> str:
    """What a claim says, less its "I guess" or "therefore". A modal verb stays."""
    if _CUES.isdisjoint(spelling(claim)):
        return claim
    bare = _LEAP.sub("", HEDGE.sub(lambda found: "might" if found[0] == "might" else "", claim))
    return bare.strip(" ,") if any(map(str.isalnum, bare)) else claim


def detect(
    claim: str, sources: Sequence[Fact], *, confirmed: bool, speculative: bool
) -> Inference | None:
    """Why the claim's wording makes it an inference, if it does.

    `sources` are the facts that it rests on, `confirmed` says that the rules found it in them,
    and `speculative` that the asker wants a judgement.
    """
    if not _CUES.isdisjoint(spelling(claim)) and (found := _by_cue(claim, sources, confirmed)):
        return found
    if speculative and not confirmed and _FORECAST.search(claim):
        return Inference("it gives the judgement that was asked for", is_hedged(claim))
    return None


def _by_cue(claim: str, sources: Sequence[Fact], confirmed: bool) -> Inference | None:
    """The inference shown by a word that the source lacks: "probably", "therefore", "should"."""
    said = frozenset().union(*[fact.sentence_words for fact in sources])
    if (hedge := HEDGE.search(claim)) and said.isdisjoint(_DOUBT):
        return Inference(f'it is hedged ("{hedge[0].strip(" ,")}")', True)
    if (modal := POSSIBILITY.search(claim)) and said.isdisjoint(_PERMISSION):
        return Inference(f'it is hedged ("{modal[0]}")', True)
    if (leap := _LEAP.search(claim)) and not confirmed and said.isdisjoint(_REASONING):
        return Inference(f'it draws a conclusion ("{leap[0].strip(" ,")}")', is_hedged(claim))
    commanded = any(not fact.whole.subject and fact.whole.terms for fact in sources)
    if (advice := _ADVICE.search(claim)) and said.isdisjoint(_DUTY) and not commanded:
        return Inference(f'it gives advice ("{advice[0]}")', is_hedged(claim))
    return None
