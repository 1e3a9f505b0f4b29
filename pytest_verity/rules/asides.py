"""Recognise the statements that claim nothing: abstentions, remarks on the sources, courtesies."""

from __future__ import annotations

import re
from typing import Literal

from pytest_verity.rules import languages
from pytest_verity.rules.attribution import NUMBERED_SOURCE, SOURCE
from pytest_verity.rules.words import spelling
from pytest_verity.text import english, listed
from pytest_verity.text.patterns import pattern
from pytest_verity.text.words import normalise

Role = Literal["claim", "abstention", "dispute", "courtesy"]


def _any(*patterns: str) -> re.Pattern[str]:
    """One pattern for any of these. It is matched against lower case, with no contractions."""
    return pattern(rf"\b(?:{'|'.join(patterns)})")


def _gap(most: int) -> str:
    return rf"(?:[\w'-]+ ){{0,{most}}}?"


_SAY = (
    r"(?:say|state|mention|specify|indicate|explain|describe|detail|discuss|tell|identify|name|"
    r"clarify|spell out|reveal|disclose|establish)"
)
_TELL = rf"(?:{_SAY}|address|answer|settle|confirm)"
_TOLD = (
    r"(?:stated|mentioned|specified|indicated|addressed|explained|described|detailed|discussed|"
    r"identified|named|documented|known|given|spelled out|disclosed|determined|answered|confirmed)"
)
# "The policy doesn't cover floods" is a claim; "the document doesn't cover floods" isn't.
_HOLD = r"(?:cover|include|contain|provide|give|list|offer|have|show|report|record|hold|support)"
_HELD = r"(?:covered|included|contained|provided|listed|available|shown|reported|recorded|found)"
_KNOWLEDGE = r"(?:information|info|details?|mention|data|evidence|indication|reference|answer)"
_NOT = r"not (?:\w+ly |even |yet )?"
_UNABLE = rf"{_gap(2)}(?:not|unable|never) (?:\w+ly )?(?:able )?(?:to )?"
_SOURCES = rf"(?:{SOURCE}|polic(?:y|ies)|terms|rules|contract|agreement|versions|statements|facts)"

_ABSTENTION = _any(
    rf"(?:i|we) {_UNABLE}(?:know|see|find|locate|determine|verify|predict|judge|guess)\b",
    rf"(?:i|we) {_UNABLE}(?:speculate|(?:be )?(?:sure|certain)|aware|given|{_TELL})\b",
    rf"i {_UNABLE}(?:{_HOLD}|help|recommend|advise|make)\b",
    rf"we (?:have|see|found|can find) (?:no {_gap(1)}(?:idea|{_KNOWLEDGE})|nothing)\b",
    r"i (?:have|see|found|can find) no(?:thing)?\b|i am (?:unsure|uncertain)\b",
    rf"(?:do|does|did) {_NOT}{_SAY}\b|never (?:says|states|mentions|specifies)\b|says? nothing\b",
    rf"{SOURCE} {_gap(4)}(?:(?:do|does|did|can) {_NOT}|fails? to )(?:{_HOLD}|{_TELL})\b",
    rf"{SOURCE} {_gap(3)}(?:{_HOLD}|say|name|make|state)s? no(?:thing)?\b",
    rf"(?:none|neither|nothing) {_gap(3)}{_SOURCES} {_gap(2)}(?:{_HOLD}|{_TELL}|specifie)s?\b",
    rf"{_NOT}{_TOLD}(?:\W*$| (?:in|by|from|here|anywhere|as|whether|if|how|wh[aeoy]\w*)\b)",
    rf"{_NOT}(?:{_HELD} )?(?:here\b|(?:in|by|from) {_gap(3)}{SOURCE}(?: \w+){{0,2}}\W*$)",
    rf"(?:no|not {_gap(2)}(?:any|enough|sufficient)|insufficient|lacks?|need more) {_gap(2)}"
    rf"(?:{_KNOWLEDGE}|context|way to (?:know|tell))(?:\W*$| (?:on|about|regarding|of|to|in|for|"
    r"that|is|was|given|provided|available|here|as|whether)\b)",
    rf"not {_HOLD} {_gap(2)}(?:information|details)(?: (?:on|about|regarding)\b|\W*$)",
    rf"^no {_gap(6)}(?:is|are|was|were) (?:{_TOLD}|listed)\b",
    r"(?:is|are|remains?) (?:unclear|unknown|unspecified|uncertain|silent|not clear)\b",
    r"(?:impossible|not possible|hard|difficult|unable) to "
    r"(?:say|tell|know|determine|predict|answer)\b",
    r"^(?:unknown|unclear|not sure|no idea|n/a)\W*$",
)
_DISPUTE = _any(
    rf"(?:{_SOURCES}|these|they|two|both|figures|dates|times) {_gap(4)}"
    r"(?:conflicts?|disagrees?|differs?|contradicts?|(?:do|does) not (?:agree|match))\b",
    r"(?:conflicting|contradictory|inconsistent|discrepancy|inconsistency|in conflict)\b",
    r"there is a (?:conflict|contradiction)\b",
    rf"{_SOURCES} (?:give|name|list|state|show)s? (?:two )?different\b",
)
_PLAIN_GREETING = (
    r"(?:sure(?: thing)?|certainly|of course|absolutely|ok(?:ay)?|well|hello|hi(?: there)?|"
    r"(?:that is an? |what an? )?(?:great|good|excellent) (?:question|news)|congratulations|"
    r"unfortunately|(?:i am |i['’]m )?(?:sorry|afraid)|i apologi[sz]e|apologies|no problem|"
    r"thanks?(?: you)?(?: for (?:asking|reaching out|your (?:question|patience)))?|you are welcome|"
    r"(?:i am |i would be )?(?:happy|glad) to help(?: you)?(?: with that)?)"
)
_GREETING = rf"(?:thanks?(?: you)? for(?: \w+){{1,4}}|{_PLAIN_GREETING})"
_OPENS_WITH_COURTESY = pattern(rf"(?:{_GREETING}[,!:]\s+(?:but )?)+", re.IGNORECASE)
_COURTESY = _any(
    rf"(?:{_GREETING}\W*){{1,4}}",
    r"(?:i )?hope (?:this|that|it|you|your)(?: \w+){1,5}\W*",
    r"(?:i am )?sorry (?:to hear|about|for)\b[^,;]*",
    r"(?:good luck|enjoy|have a (?:\w+ )?(?:day|trip|stay)|(?:best )?regards)(?: \w+){0,4}\W*",
    r"(?:if you [^,;]*, )?(?:please |just )?(?:let me know|feel free to|do not hesitate|"
    r"i (?:am|would be|will be) (?:happy|glad) to|i can (?:help|take|check|look))\b[^,;]*",
    # A referral, unless it promises something: "contact us for your free label".
    r"(?:(?:for|if you (?:need|have)) [^,;]*, )?(?:so )?(?:please |it is (?:best to|worth) |"
    r"you (?:may|might|could|should|can|would|will) (?:(?:want|need|wish) to )?|"
    r"i (?:would )?(?:recommend|suggest) )"
    r"(?:contact|check|consult|ask|reach|confirm|share|provide)(?:ing)?\b(?:(?! for )[^,;]){0,60}"
    rf"(?: for {_gap(3)}(?:{_KNOWLEDGE}|help|assistance|advice|clarification)\b[^,;]*)?",
    r"(?:here|below) (?:is|are) (?:what|the answer|a summary|my answer)\b[^,;:]*:?",
)
_NEUTRAL = _any(
    rf"(?:{_PLAIN_GREETING}\W*){{1,4}}",
    r"(?:good luck|have an? (?:good|great|nice|lovely) \w+|(?:best |kind )?regards)\W*",
    r"(?:(?:please |just )?(?:feel free|do not hesitate) to (?:ask|reach out|get in touch)"
    r"|can i help(?: you)? with anything else)"
    r"(?: if you (?:have any (?:other |more |further )?questions|need anything else))?\W*",
)
_INTRODUCES = _any(
    r"(?:here|below) (?:is|are)\b|follow(?:s|ing)?\b|these\b|steps\b|(?:says?|found|shows?):$",
    r"^(?:based on|according to)\b[^,]*:$",
)
# Each of the patterns above needs one of these words, so most statements are spared them.
_DENIALS = listed(
    "no not none nothing neither never unable unsure uncertain unclear unknown unspecified silent "
    "insufficient impossible hard difficult lack lacks need fail fails n"
)
_DISAGREEMENTS = pattern("conflict|contradict|disagree|differ|inconsist|discrepan| not ")
# Words that frame an answer or close it politely, and that promise nothing in any order.
NEUTRAL_WORDS = (english.FUNCTION_WORDS - english.MODALS - {"yes"}) | listed(
    "answer summary overview details steps step follow follows following below note short brief "
    "according based provided given stated states says mentioned found example addition however "
    "hope helps help helpful let know need further other else more question questions anything "
    "ask hi hello sure thanks thank great good happy glad course certainly sorry"
)
# Likewise the words with which an assistant says what it doesn't know, or asks for a detail.
ASIDE_WORDS = listed(
    "not no t m s re don doesn didn isn couldn can cannot could would unable afraid find see say "
    "says tell give share confirm mention specify state information detail enough available assist "
    "today mean order account booking reference number name email address date"
)
_FIGURE = pattern(r"\d+(?:[.,]\d+)*")
_LONGEST = 400  # an aside is short; this also bounds the patterns' work


def role(text: str, known: str) -> Role:
    """What a clause does. An aside that smuggles in a figure not in `known` is a claim."""
    found = apparent_role(text)
    if found != "claim" and spelling(text).isdisjoint(("whether", "if")):
        figures = set(_FIGURE.findall(NUMBERED_SOURCE.sub("", normalise(text))))
        if figures and not figures <= set(_FIGURE.findall(normalise(known))):
            return "claim"
    return found


def apparent_role(text: str) -> Role:
    """What a sentence or a clause does, going by its wording alone."""
    if len(text) > _LONGEST:
        return "claim"
    plain = normalise(text).lower()
    words = spelling(plain)
    if not _DENIALS.isdisjoint(words) and _ABSTENTION.search(plain):
        return "abstention"
    if _DISAGREEMENTS.search(plain) and _DISPUTE.search(plain):
        return "dispute"
    if languages.may_be(plain, words) and languages.ABSTENTION.search(plain):
        return "abstention"
    asks = plain.endswith("?") and "that" not in words  # "Did you know that…?" tells
    return "courtesy" if asks or _COURTESY.fullmatch(plain) else "claim"


def is_neutral(text: str) -> bool:
    """Whether a sentence is only a greeting or a sign-off, such as "Have a nice day!"."""
    return bool(_NEUTRAL.fullmatch(normalise(text).lower()))


def without_courtesy(text: str) -> str:
    """The text after any opening "Sure!" or "Unfortunately,"."""
    opening = _OPENS_WITH_COURTESY.match(text)
    return text[opening.end() :] if opening else text


def only_introduces(text: str) -> bool:
    """Whether a lead-in is of the kind "Here are the steps:"."""
    return bool(_INTRODUCES.search(normalise(text).lower()))
