"""Recognise the statements that claim nothing: abstentions, remarks on the sources, courtesies."""

from __future__ import annotations

import re
from typing import Literal

from pytest_verity.pipeline.text import foreign
from pytest_verity.pipeline.text.attribution import NUMBERED_SOURCE, SOURCE
from pytest_verity.pipeline.text.words import normalise

_TELL = (
    r"(?-x:say|state|mention|specify|indicate|address|explain|describe|detail|discuss|answer|tell|"
    r"identify|name|clarify|spell out|reveal|disclose|settle|confirm|establish)"
)
_TOLD = (
    r"(?-x:stated|mentioned|specified|indicated|addressed|explained|described|detailed|discussed|"
    r"identified|named|documented|known|given|spelled out|disclosed|determined|answered|confirmed)"
)
# "The policy doesn't cover floods" is a claim; "the document doesn't cover floods" isn't.
_HOLD = r"(?:cover|include|contain|provide|give|list|offer|have|show|report|record|hold|support)"
_HELD = r"(?:covered|included|contained|provided|listed|available|shown|reported|recorded|found|present)"
_KNOWLEDGE = r"(?-x:information|info|details?|mention|data|evidence|indication|reference|answer|context|way to (?:know|tell))"
_ADVERB = r"(?-x:\w+ly |even |yet )?"
_SOURCES = rf"(?:{SOURCE}|polic(?:y|ies)|terms|rules|contract|agreement|versions|statements|facts|accounts)"

_ABSTENTION = re.compile(
    rf"""
    \b(?:I|we)\ (?:\w+\ ){{0,2}}?(?:not|unable|never)\ (?:able\ )?(?:to\ )?{_ADVERB}
        (?:know|see|find|locate|determine|verify|predict|judge|guess|speculate|be\ (?:sure|certain)
          |sure|certain|aware|given|{_TELL})\b
    | \bI\ (?:\w+\ ){{0,2}}?(?:not|unable)\ (?:able\ )?(?:to\ )?{_ADVERB}(?:{_HOLD}|help|recommend|advise|make)\b
    | \b(?:I|we)\ (?:have|see|found|can\ find)\ (?:no\ (?:\w+\ )?(?:idea|{_KNOWLEDGE})|nothing)\b
    | \bI\ (?:have|see|found)\ no\b | \bI\ am\ (?:unsure|uncertain)\b
    | \b(?:do|does|did)\ not\ {_ADVERB}{_TELL}\b(?<!confirm)(?<!settle)(?<!answer)(?<!address)
    | \bnever\ (?:says|states|mentions|specifies)\b
    | \b{SOURCE}\b(?:\ \w+){{0,4}}?\ (?:(?:do|does|did|can)\ not|fails?\ to)\ {_ADVERB}(?:{_HOLD}|{_TELL})\b
    | \b{SOURCE}\b(?:\ \w+){{0,3}}?\ (?:{_HOLD}|say|name|make|state)s?\ (?:no|nothing)\b
    | \b(?:none|neither|nothing)\b(?:\ \w+){{0,3}}?\ {_SOURCES}\b(?:\ \w+){{0,2}}?\ (?:{_HOLD}|{_TELL}|specifies)s?\b
    | \bnot\ {_ADVERB}{_TOLD}(?:\W*$|\ (?:in|by|here|anywhere|whether|if|how|what|when|who|where|why|from)\b)
    | \bnot\ {_ADVERB}(?:{_HELD}\ )?(?:here\b|(?:in|by|from)\ (?:\w+\ ){{0,3}}?{SOURCE}\b(?:\ \w+){{0,2}}\W*$)
    | \b(?:no|not\ (?:\w+\ ){{0,2}}?(?:any|enough|sufficient)|insufficient|lacks?|need\ more)
        \ (?:\w+\ ){{0,2}}?{_KNOWLEDGE}\b
        (?=\W*$|\ (?:on|about|regarding|of|to|in|for|that|is|was|given|provided|available|here|as|whether)\b)
    | \bnot\ {_HOLD}\ (?:\w+\ ){{0,2}}?(?:information|details)\ (?:on|about|regarding)\b
    | ^no\ (?:[\w-]+\ ){{1,6}}?(?:is|are|was|were)\ (?:{_TOLD}|listed)\b
    | \b(?:is|are|remains?)\ (?:unclear|unknown|unspecified|uncertain|silent|not\ clear)\b
    | \b(?:impossible|not\ possible|hard|difficult|unable)\ to\ (?:say|tell|know|determine|predict|answer)\b
    | ^(?:unknown|unclear|not\ sure|no\ idea|n/a)\W*$ | \bsays?\ nothing\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_DISPUTE = re.compile(
    rf"""
    \b(?:{_SOURCES}|these|they|two|both|figures|dates|times)\b(?:\ \w+){{0,4}}?
        \ (?:conflicts?|disagrees?|differs?|contradicts?|(?:do|does)\ not\ (?:agree|match))\b
    | \b(?:conflicting|contradictory|inconsistent|discrepancy|inconsistency|in\ conflict)\b
    | \bthere\ is\ a\ (?:conflict|contradiction)\b
    | \b{_SOURCES}\ (?:give|name|list|state|show)s?\ (?:two\ )?different\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_GREETING = (
    r"(?-x:sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|well|hello|hi(?: there)?|"
    r"(?:that is an? |what an? )?(?:great|good|excellent) (?:question|news)|congratulations|"
    r"unfortunately|(?:I am )?(?:sorry|afraid)|I apologi[sz]e|apologies|no problem|you are welcome|"
    r"thanks?(?: you)?(?: for (?:\w+ ?){1,4})?|(?:I am |I would be )?(?:happy|glad) to help(?: you)?(?: with that)?)"
)
_OPENS_WITH_COURTESY = re.compile(rf"(?:{_GREETING}[,!:]\s+(?:but )?)+", re.IGNORECASE)
_COURTESY = re.compile(
    rf"""
    (?:{_GREETING}\W*)+
    | (?:I\ )?hope\ (?:this|that|it|you|your)\ (?:\w+\ ?){{1,5}}\W*
    | (?:I\ am\ )?sorry\ (?:to\ hear|about|for)\b[^,;]*
    | (?:good\ luck|enjoy|have\ a\ (?:\w+\ )?(?:day|trip|stay)|best\ regards|regards)(?:\ \w+){{0,4}}\W*
    | (?:if\ you\ [^,;]*,\ )?(?:please\ |just\ )?
        (?:let\ me\ know|feel\ free\ to|do\ not\ hesitate|I\ (?:am|would\ be|will\ be)\ (?:happy|glad)\ to|I\ can\ (?:help|take|check|look))\b[^,;]*
    | (?:(?:for|if\ you\ (?:need|have))\ [^,;]*,\ )?(?:so\ )?
        (?:please\ |you\ (?:may|might|could|should|can|would|will)\ (?:want\ to\ |need\ to\ |wish\ to\ )?
          |I\ (?:would\ )?(?:recommend|suggest)\ |it\ is\ (?:best\ to|worth)\ )
        (?:contact|check\ with|checking\ with|consult|ask|reach\ out|reaching\ out|confirm|share)(?:ing)?\b
        (?:(?!\ for\ )[^,;]){{0,60}}(?:\ for\ (?:\w+\ ){{0,3}}(?:{_KNOWLEDGE}|help|assistance|advice|clarification)\b[^,;]*)?
    | (?:here\ (?:is|are)|below\ (?:is|are))\ (?:what|the\ answer|a\ summary|my\ answer)\b[^,;:]*:?
    """,
    re.IGNORECASE | re.VERBOSE,
)
_INTRODUCES = re.compile(
    r"\b(?:here|below) (?:is|are)\b|\bfollow(?:s|ing)?\b|\bthese\b|\bsteps\b|\b(?:says?|found|shows?|are):$"
    r"(?<!\w are:)|^(?:based on|according to)\b[^,]*:$",
    re.IGNORECASE,
)
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")
_MAY_BE_ASIDE = re.compile(
    r"\b(?:no|not|none|nothing|neither|never|un\w+|in(?:suff|cons)\w+|impossible|hard|difficult|"
    r"silent|lacks?|need|fails?|n/a|conflict\w*|dis\w+|differ\w*|contradict\w*)\b",
    re.IGNORECASE,
)
_OPEN_QUESTION = re.compile(r"\b(?:whether|if)\b", re.IGNORECASE)
_LONGEST = 400  # an aside is short; this also bounds the patterns' work


def role(text: str, known: str) -> Literal["claim", "abstention", "dispute", "courtesy"]:
    """What a clause does. An aside that smuggles in a figure not in `known` is a claim."""
    plain = normalise(text)
    found = _kind(plain)
    if found != "claim" and not _OPEN_QUESTION.search(plain):
        figures = _FIGURE.findall(NUMBERED_SOURCE.sub("", plain))
        if figures and not set(figures) <= set(_FIGURE.findall(normalise(known))):
            return "claim"
    return found


def _kind(plain: str) -> Literal["claim", "abstention", "dispute", "courtesy"]:
    if len(plain) > _LONGEST:
        return "claim"
    if _MAY_BE_ASIDE.search(plain):
        if _ABSTENTION.search(plain):
            return "abstention"
        if _DISPUTE.search(plain):
            return "dispute"
    if foreign.ABSTENTION.search(plain):
        return "abstention"
    asks = plain.endswith("?") and " that " not in plain  # "Did you know that…?" tells
    return "courtesy" if asks or _COURTESY.fullmatch(plain) else "claim"


def mentions_aside(sentence: str) -> bool:
    """Whether some part of a sentence abstains or speaks of a conflict."""
    return _kind(normalise(sentence)) in ("abstention", "dispute")


def without_courtesy(text: str) -> str:
    """The text after any opening "Sure!" or "Unfortunately,"."""
    opening = _OPENS_WITH_COURTESY.match(text)
    return text[opening.end() :] if opening else text


def only_introduces(text: str) -> bool:
    """Whether a lead-in is of the kind "Here are the steps:"."""
    return bool(_INTRODUCES.search(normalise(text)))
