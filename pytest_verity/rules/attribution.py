"""Tell who is cited ("The handbook says that…") from what is said."""

from __future__ import annotations

import re

from pytest_verity.rules.words import spelling
from pytest_verity.text import listed
from pytest_verity.text.patterns import pattern

SOURCE = (
    r"(?:evidence|documents?|documentation|docs?|sources?|passages?|texts?|context|information|"
    r"excerpts?|articles?|materials?|handbook|manual|guide|faq|memo|reports?|notes?|notices?|"
    r"records?|summary|review|website|web ?site|page|letter|e-?mail|minutes|register|logs?|data|"
    r"brochure|leaflet|poster|sheet|chart|table|dashboard|instructions|timetable|abstract|"
    r"announcement|newsletter|wiki|listing|statement|filing|press release|form|catalog(?:ue)?)"
)
NAMES_SOURCE = pattern(SOURCE)
NUMBERED_SOURCE = pattern(
    r"\b(?i:passage|document|doc|source|span|excerpt)s? #?\d\d?(?:(?:,|,? and| or) \d\d?)*\b",
    hint=r" #?\d",
)

_CONNECTIVE = pattern(
    r"(?:however|also|additionally|in addition|furthermore|moreover|in summary|in short|overall|"
    r"on the other hand|meanwhile|in contrast|by contrast|elsewhere|separately|finally|lastly|"
    r"for example|for instance|specifically|that said|actually|but|and|although|though|while|"
    r"whereas),?\s+",
    re.IGNORECASE,
)
_CITED = r"as (?:stated|mentioned|noted|described|shown|per)(?: (?:in|by))?"
_NAMED = rf"(?:[\w'’-]+ ){{0,4}}?{SOURCE}(?: \w{{1,3}})?"
_PREAMBLES = (
    # "According to Ada,"; "Based on the text,"; "Note that"; "The answer is:"
    rf"(?:according to|{_CITED}) [^,]{{1,80}},\s*",
    rf"(?:based (?:\w+ )?on|per|from|in|looking at) [^,]{{0,40}}?\b{SOURCE}\b[^,]{{0,30}},\s*",
    r"(?:it is (?:important|worth) (?:to note|noting)|(?:please )?note|keep in mind) that\s+",
    r"(?:the )?(?:short |final )?answer(?: to [^,:]{1,30})?(?: is:?(?: that)?|:)\s+",
    # "Ada says that"; "The manual states"; "Staff handbook:"
    r"(?:(?!\b(?:not|no|never|that|which|if)\b|n['’]t)[^,:;]){1,60}? (?:says|say|said|"
    r"(?:state[sd]?|mentions?|notes?|explains?|confirms?|report(?:s|ed)?|indicates?|shows?|"
    r"specifies)(?= that ))(?: that)?[,:]?\s+(?!nothing|no )",
    rf"{_NAMED} (?:also |only |clearly )?(?:states?|mentions?|indicates?|shows?|lists?|gives?|"
    r"puts?|specifies|confirms?|reports)[,:]?\s+(?!nothing|no )",
    rf"{_NAMED}:\s+",
)
_PREAMBLE = pattern("|".join(_PREAMBLES), re.IGNORECASE)
# "…, according to the manual."
_TRAILER = pattern(
    rf",?\s\(?(?:according to [^,.()]{{1,50}}|(?:{_CITED}|based on|per|see) "
    rf"[^,.()]{{0,30}}?\b{SOURCE}\b[^,.()]{{0,20}})\)?(?=[.!]?$)",
    re.IGNORECASE,
)
_ONLY_A_SOURCE = pattern(
    rf"\b(?:{SOURCE}|polic(?:y|ies)|terms|rules|contract|agreement|section|one|other|another|it|"
    r"answer|noting|mind|above)\b"
)
# The patterns are slow, and each needs one of these words or a comma or colon.
_REPORTING = listed(
    "says say said that answer state states mention mentions indicate indicates show shows list "
    "lists give gives put puts specifies confirm confirms reports"
)
_MOST_PREAMBLES = 2
_LONGEST_TRAILER = 90
_TRAILING = listed("according as based per see")


def without_source(sentence: str) -> str:
    """The sentence less "the document says". Whom else it quotes is a part of its claim."""
    cited, said = split(sentence)
    return sentence if cited and not _ONLY_A_SOURCE.search(cited.lower()) else said


def split(sentence: str) -> tuple[str, str]:
    """The words that only cite, and the rest. An opening "However," is dropped."""
    connective = _CONNECTIVE.match(sentence)
    cited, said = "", sentence[connective.end() :] if connective else sentence
    words = spelling(said)
    if "," in said or ":" in said or not _REPORTING.isdisjoint(words):
        for _ in range(_MOST_PREAMBLES):
            preamble = _PREAMBLE.match(said)
            if not preamble or preamble.end() == len(said):
                break
            cited, said = cited + preamble[0], said[preamble.end() :]
    ending = max(1, len(said) - _LONGEST_TRAILER)
    if not _TRAILING.isdisjoint(words) and (last := _TRAILER.search(said, ending)):
        cited, said = cited + last[0], said[: last.start()] + said[last.end() :]
    return cited, said
