"""Split a sentence where it makes several statements, so that each can be checked alone."""

from __future__ import annotations

import re
from itertools import islice
from typing import NamedTuple

from pytest_verity.rules.reading import is_inflected, verb_at
from pytest_verity.rules.words import Word, words
from pytest_verity.text import english, listed
from pytest_verity.text.patterns import pattern

# Where a clause may end: at a `firm` mark, a joining `word`, a word that is `kept` with the next
# clause, or a `loose` comma or "because".
_JOINT = pattern(
    r"(?P<firm>[;；]\s*|，|\s[—–-]{1,2}\s(?!\d)|(?<=[a-z])—(?=[a-zA-Z]))(?:(?:and|but|however,?) )?"
    r"|(?P<comma>,)? (?P<word>and|but|yet|whereas|while|although|though|however,?) "
    r"|, (?=(?P<kept>so|which (?:means|suggests|implies|indicates)|meaning|suggesting|therefore) )"
    r"|(?P<loose>(?:,? (?:because|since|as(?= (?:the|it|they|this|that|there|no|I) )|"
    r"so|only that|except that|other than that)|[,:]) )"
)
_MAY_JOIN = pattern(",|;|；|，|—|–| (?:-|and|but|yet|wh[ei]|a?l?though|however)")
_CONDITION = pattern(r"\b(?:if|unless|when|assuming|provided|whether|between|both)\b", re.I)
_SUBORDINATE = pattern(r"\b(?:that|who|which|where|because|think|guess|believe)\b", re.I)
_CONCESSION = pattern(r"(?:although|though|while|whereas)\b", re.IGNORECASE)
_TAGGED_ON = listed("which namely probably perhaps maybe likely only")
_WIDE_MARKS = ("，", "；")  # we know no verbs of the scripts that use these, so they always cut
_MOST_JOINTS = 40
_LOOKAHEAD = 120  # characters after a joint, which is enough to find a subject and a verb
_LONGEST_SUBJECT = 8  # words


class Clause(NamedTuple):
    """A stretch of a sentence. `subject` is the text that it leaves out, if it starts at a verb."""

    start: int
    end: int
    subject: str = ""


def split(sentence: str, *, eagerly: bool = False) -> list[Clause]:
    """The sentence's clauses. `eagerly` also cuts at "because" and at commas.

    Example:
        >>> split("The pool opens at 9 and closes at 5.")
        [Clause(start=0, end=19, subject=''), Clause(start=24, end=36, subject='The pool')]
    """
    if not (eagerly or _MAY_JOIN.search(sentence)):
        return [Clause(0, len(sentence))]
    clauses: list[Clause] = []
    start, subject = 0, ""
    for joint in islice(_JOINT.finditer(sentence), _MOST_JOINTS):
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        if _holds_together(joint, left, eagerly=eagerly):
            continue
        next_subject = _next_subject(joint, left, right, subject, eagerly=eagerly)
        if next_subject is not None:
            clauses.append(Clause(start, joint.start(), subject))
            start, subject = joint.end(), next_subject
    return [*clauses, Clause(start, len(sentence), subject)]


def _holds_together(joint: re.Match[str], left: str, *, eagerly: bool) -> bool:
    """Whether a joint is inside something: brackets, a quotation, or the reach of an "if"."""
    ends_concession = joint[0] == ", " and _CONCESSION.match(left)
    if joint["loose"] and not (eagerly or ends_concession):
        return True
    if left.count("(") > left.count(")") or left.count('"') % 2:
        return True
    is_plain_and = joint["word"] == "and" and not joint["comma"]
    if is_plain_and and _SUBORDINATE.search(left):
        return True
    ends_condition = joint["firm"] or (eagerly and not is_plain_and)
    return not ends_condition and bool(_CONDITION.search(left))


def _next_subject(
    joint: re.Match[str], left: str, right: str, subject: str, *, eagerly: bool
) -> str | None:
    """The subject that the clause after a joint leaves out, if any. None if it is no clause."""
    after = words(right[:_LOOKAHEAD])
    always_cuts = joint["kept"] or joint[0] in _WIDE_MARKS
    if not after:
        return None
    # Most joints are passed over here: without a verb, what follows is no clause.
    if not (eagerly or always_cuts or after[0].verb or _early_verb(after)):
        return None
    before = words(left)
    if not before:
        return None
    if always_cuts or (eagerly and _stands_alone(joint, before, after)):
        return ""
    if not (subject or verb_at(before)):
        return None
    if _opens_with_verb(after, before) and not _CONDITION.search(right):
        return subject or subject_of(left)
    return "" if _has_subject_and_verb(after, joint) else None


def _early_verb(after: list[Word]) -> int | None:
    return verb_at(after[: _LONGEST_SUBJECT + 1])


def _stands_alone(joint: re.Match[str], before: list[Word], after: list[Word]) -> bool:
    if joint["firm"] or (joint["word"] and joint["word"] != "and"):
        return not _opens_with_verb(after, before)
    return bool(joint["loose"]) and (after[0].low in _TAGGED_ON or "that" in joint[0])


def _opens_with_verb(after: list[Word], before: list[Word]) -> bool:
    first = after[0]
    if not first.verb or first.capital or len(after) < 2 or not verb_at(before):
        return False
    if first.sort == "function":
        return True
    # "Fees and charges apply" and "washed and dried daily" share one predicate.
    shared = after[1].low in english.AUXILIARIES or (before[-1].sort == "term" and after[1].verb)
    return is_inflected(first) and not shared and not before[-1].verb


def _has_subject_and_verb(after: list[Word], joint: re.Match[str]) -> bool:
    verb = _early_verb(after)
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
