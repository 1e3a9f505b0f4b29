"""Split a sentence where it makes several statements."""

from __future__ import annotations

import re
from typing import NamedTuple

from pytest_verity.text import english
from pytest_verity.text.reading import verb_at
from pytest_verity.text.words import Word, words

_JOINT = re.compile(
    r"(?P<firm>[;；]\s*|，|\s[—–-]{1,2}\s(?!\d)|(?<=[a-z])—(?=[a-zA-Z]))(?:(?:and|but|however,?) )?"
    r"|(?P<comma>,)? (?P<word>and|but|yet|whereas|while|although|though|however,?) "
    r"|, (?=(?P<kept>so|which (?:means|suggests|implies|indicates)|meaning|suggesting|therefore) )"
    r"|(?P<loose>(?:,? (?:because|since|as(?= (?:the|it|they|this|that|there|no|I) )|"
    r"so|only that|except that|other than that)|[,:]) )"
)
_MAY_JOIN = re.compile("[,;；，—–]| (?:-|and|but|yet|wh[ei]|a?l?though|however)")
_CONDITION = re.compile(r"\b(?:if|unless|when|assuming|provided|whether|between|both)\b", re.I)
_SUBORDINATE = re.compile(r"\b(?:that|who|which|where|because|think|guess|believe)\b", re.I)
_CONCESSION = re.compile(r"(?:although|though|while|whereas)\b", re.IGNORECASE)
_MOST_JOINTS = 40


class Clause(NamedTuple):
    """A stretch of a sentence. `subject` is the text that it leaves out, if it starts at a verb."""

    start: int
    end: int
    subject: str = ""


def split(sentence: str, *, eagerly: bool = False) -> list[Clause]:
    """The sentence's clauses. `eagerly` also cuts at "because" and at commas."""
    if not (eagerly or _MAY_JOIN.search(sentence)):
        return [Clause(0, len(sentence))]
    clauses: list[Clause] = []
    start, subject = 0, ""
    for count, joint in enumerate(_JOINT.finditer(sentence)):
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        conceded = joint[0] == ", " and _CONCESSION.match(left)
        if joint["loose"] and not (eagerly or conceded):
            continue
        if count > _MOST_JOINTS or left.count("(") > left.count(")") or left.count('"') % 2:
            continue
        parted = joint["firm"] or (eagerly and (joint["comma"] or joint["word"] != "and"))
        if not parted and _CONDITION.search(left):
            continue
        if joint["word"] == "and" and not joint["comma"] and _SUBORDINATE.search(left):
            continue
        after = words(right[:120])
        # Most joints are passed over here: without a verb, what follows is no clause.
        plain = not (eagerly or joint["kept"] or joint[0] in ("，", "；"))
        if not after or (plain and not (after[0].verb or verb_at(after[:9]))):
            continue
        if not (before := words(left)):
            continue
        if (
            joint["kept"]
            or joint[0] in ("，", "；")
            or (eagerly and _stands_alone(joint, before, after))
        ):
            elided = ""
        elif not (subject or verb_at(before)):
            continue
        elif _opens_with_verb(after, before) and not _CONDITION.search(right):
            elided = subject or subject_of(left)
        elif _has_subject_and_verb(after, joint):
            elided = ""
        else:
            continue
        clauses.append(Clause(start, joint.start(), subject))
        start, subject = joint.end(), elided
    return [*clauses, Clause(start, len(sentence), subject)]


def _stands_alone(joint: re.Match[str], before: list[Word], after: list[Word]) -> bool:
    if joint["firm"] or (joint["word"] and joint["word"] != "and"):
        return not _opens_with_verb(after, before)
    attached = after[0].low in ("which", "namely", "probably", "perhaps", "maybe", "likely", "only")
    return bool(joint["loose"]) and (attached or "that" in joint[0])


def _opens_with_verb(after: list[Word], before: list[Word]) -> bool:
    first = after[0]
    if not first.verb or first.capital or len(after) < 2 or not verb_at(before):
        return False
    if first.sort == "function":
        return True
    finite = first.low.endswith(("s", "ed")) or first.low in english.IRREGULAR
    # "Fees and charges apply" and "washed and dried daily" share one predicate.
    shared = after[1].low in english.AUXILIARIES or (before[-1].sort == "term" and after[1].verb)
    return finite and not shared and not before[-1].verb


def _has_subject_and_verb(after: list[Word], joint: re.Match[str]) -> bool:
    verb = verb_at(after[:9])
    if not verb or any(each.low in ("that", "which", "who", ",") for each in after[:verb]):
        return False
    marked = joint["word"] != "and" or joint["comma"]
    goes_on = any(each.sort != "mark" for each in after[verb + 1 :])
    return bool(marked) or after[verb].sort == "function" or goes_on


def subject_of(clause: str) -> str:
    """The text before a clause's verb, or nothing."""
    shown = words(clause)
    at = verb_at(shown)
    found = at and re.search(rf"\b{re.escape(shown[at].text)}(?:n['’]t|not)?\b", clause)
    return clause[: found.start()].strip() if found else ""
