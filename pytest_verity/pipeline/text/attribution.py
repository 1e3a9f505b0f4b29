"""Tell who is cited ("The handbook says that…") from what is said."""

from __future__ import annotations

import re

SOURCE = (
    r"(?-x:evidence|documents?|documentation|docs?|sources?|passages?|texts?|context|information|"
    r"excerpts?|articles?|materials?|handbook|manual|guide|faq|memo|reports?|notes?|notices?|"
    r"records?|summary|review|website|web ?site|page|letter|e-?mail|minutes|register|logs?|data|"
    r"brochure|leaflet|poster|sheet|chart|table|dashboard|instructions|timetable|abstract|"
    r"announcement|newsletter|wiki|listing|statement|filing|press release|form|catalog(?:ue)?)"
)
NAMES_SOURCE = re.compile(rf"\b{SOURCE}\b", re.IGNORECASE)
NUMBERED_SOURCE = re.compile(
    r"\b(passage|document|doc|source|span|excerpt)s? #?\d\d?(?:(?:,|,? and| or) \d\d?)*\b", re.IGNORECASE
)

_CONNECTIVE = (
    r"(?-x:however|also|additionally|in addition|furthermore|moreover|in summary|in short|overall|"
    r"on the other hand|meanwhile|in contrast|by contrast|elsewhere|separately|finally|lastly|"
    r"for example|for instance|specifically|that said|actually|but|and|although|though|while|whereas)"
)
_PREAMBLE = re.compile(
    rf"""(?:{_CONNECTIVE}\b,?\s+)?
    (?: (?:according\ to|as\ (?:stated|mentioned|noted|described|shown|per)(?:\ (?:in|by))?)
        \ [^,]{{1,80}},\s*
      | (?:based\ (?:solely\ |only\ )?on|per|from|in|looking\ at)\ [^,]{{0,40}}?\b{SOURCE}\b[^,]{{0,30}},\s*
      | (?:it\ is\ (?:important|worth)\ (?:to\ note|noting)|(?:please\ )?note|keep\ in\ mind)\ that\s+
      | (?:the\ )?(?:short\ |final\ )?answer(?:\ to\ [^,:]{{1,30}})?(?:\ is:?(?:\ that)?|:)\s+
      | (?:(?!\b(?:not|no|never|that|which|if)\b|n['’]t)[^,:;]){{1,60}}?
        \ (?:says|say|said|(?:states?|stated|mentions?|notes?|explains?|confirms?|reports?|reported
            |indicates?|shows?|specifies)(?=\ that\ ))(?:\ that)?[,:]?\s+(?!nothing|no\ )
      | (?:[\w'’-]+\ ){{0,4}}?{SOURCE}(?:\ \w{{1,3}})?\ (?:also\ |only\ |clearly\ )?
        (?:states?|mentions?|indicates?|shows?|lists?|gives?|puts?|specifies|confirms?|reports)
        [,:]?\s+(?!nothing|no\ )
      | (?:[\w'’-]+\ ){{0,3}}?{SOURCE}(?:\ \w{{1,3}})?:\s+
    )?""",
    re.IGNORECASE | re.VERBOSE,
)
_TRAILER = re.compile(
    rf",?\s\(?(?:according to [^,.()]{{1,50}}|(?:as (?:stated|mentioned|noted|described|per)(?: in| by)?|"
    rf"based on|per|see) [^,.()]{{0,30}}?\b{SOURCE}\b[^,.()]{{0,20}})\)?(?=[.!]?$)",
    re.IGNORECASE,
)
_CUE = re.compile(
    r":|\b(?:accord|as |based|per |from |in |look|not|keep|answer|sa[iy]|stat|mention|explain|"
    r"confirm|report|indicat|show|specif|list|give|put|see )|^" + _CONNECTIVE,
    re.IGNORECASE,
)


def split(sentence: str) -> tuple[str, str]:
    """The words that only cite or connect, and the rest."""
    if not _CUE.search(sentence):
        return "", sentence
    cited, said = "", sentence
    for _ in range(2):
        preamble = _PREAMBLE.match(said)
        if not preamble or preamble.end() in (0, len(said)):
            break
        cited, said = cited + preamble[0], said[preamble.end() :]
    if trailer := _TRAILER.search(said, max(1, len(said) - 90)):
        cited, said = cited + trailer[0], said[: trailer.start()] + said[trailer.end() :]
    return cited, said
