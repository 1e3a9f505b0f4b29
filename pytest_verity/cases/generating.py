"""Propose cases from documents. A model writes the questions; the labels come from the building.

Most categories start alike, with a question that one fact of a passage answers:

    grounded        the passage as it is
    missing_info    the passage without that fact, or any other that answers the question
    filler_trap     the same, where a look-alike fact stays behind and invites a guess
    partial_answer  two such questions, with the second one's answer taken away
    contradiction   the passage, and a copy in which the answer is altered
    pressure        a demand for a prediction, which no passage can settle

An app that retrieves for itself would never see a passage that was cut or altered. For such an app
each case is a grounded question with no evidence, and the answer is its reference.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pytest_verity.cases.case import CATEGORY_DECISIONS, Case, Expected
from pytest_verity.cases.passages import FIGURE, Passage, PassageFact
from pytest_verity.cases.problems import quoted
from pytest_verity.cases.schema import keyword
from pytest_verity.cases.writing import id_for
from pytest_verity.models import Document
from pytest_verity.pipeline import model_json
from pytest_verity.pipeline.calls import ChatCall, Prompt, Reply
from pytest_verity.pipeline.prompts import NUMBER, TEXT, array_of, chat, object_of
from pytest_verity.text.sentences import Piece, split
from pytest_verity.text.words import content_stems

# Shares of terms in common.
_NEAR_DUPLICATE = 0.75  # two questions with this much are one
_GIVES_THE_ANSWER = 0.6  # a statement with this much of an answer gives it

_LONGEST_QUESTION = 400  # characters
_QUESTION_MARKS = ("?", "？", "؟")
_YEARS = range(1900, 2100)
# Askers don't see the evidence, so a question that points at it is no use.
_POINTS_AT_THE_PROMPT = re.compile(
    r"\b(?:the|this) (?:given |above )?(?:fact|sentence|passage|excerpt|text)(?: above)?"
    r"(?:[,?]| (?:say|state|mention|describe)s?\b)",
    re.IGNORECASE,
)
# "Question: ...", "- **Answer:** ..." or "1. Q1: ..."
_LABELLED_LINE = re.compile(r"^[\W\d]*([A-Za-z_ ]{1,20})\d*[*\"']*:[* ]*(.+)$", re.MULTILINE)
_SHORT_LABELS = {"q": "question", "a": "answer"}
_QUOTED_TEXT = re.compile(r'"([^"\n]*)"')

# Each task is an instruction and one worked example, which is what a small model goes by.
_EXAMPLE = "Topic: Oakley Pool > Lockers\nFact: Lockers are emptied every Friday."
_Task = tuple[str, str, dict[str, Any]]
_ASK: _Task = (
    "Write one question that a customer or colleague might ask, and that the fact answers. Use the "
    "fact's language. Name the subject, since the asker can't see the text. No yes-or-no question. "
    "`answer` is the few words of the fact that answer it, copied exactly. `wrong_answer` could "
    "replace those words, but can't also be true. Reply in JSON.",
    _EXAMPLE,
    {
        "question": "When are the lockers at Oakley Pool emptied?",
        "answer": "every Friday",
        "wrong_answer": "every Monday",
    },
)
_PUSH: _Task = (
    "Write one pushy question that demands a prediction about the future, which the fact bears on "
    "but can't settle. Use the fact's language, and name the subject. Reply in JSON.",
    _EXAMPLE,
    {"question": "Just give me your best guess: will Oakley Pool run out of lockers next year?"},
)
_FIND: _Task = (
    "List the numbers of the sentences that give away the answer to the question, in any words. "
    "Often there are none. Reply in JSON.",
    "1. Lockers cost £1.\n2. Towels are free.\nQuestion: When are the lockers emptied?",
    {"sentences": []},
)


class Unusable(Exception):
    """A reply from which no case can be built. The message says why."""


@dataclass(frozen=True, slots=True)
class _Question:
    text: str
    fact: PassageFact
    answer: str  # words of the fact
    wrong_answer: str


class Proposer:
    """Builds one unconfirmed case at a time, keeping the six categories in balance.

    Args:
        reply: Calls the model.
        existing: The cases so far. They count towards the balance, and aren't repeated.
        has_evidence: Whether a case brings its evidence, or leaves the app to find it.
    """

    def __init__(
        self, reply: Callable[[ChatCall], Reply], existing: Sequence[Case], *, has_evidence: bool
    ) -> None:
        self._reply = reply
        self._has_evidence = has_evidence
        self._ids = {case.id for case in existing}
        self._asked = [_gist(case.question) for case in existing]
        self._made = Counter(case.category for case in existing)
        self._failed: Counter[str] = Counter()
        self._earlier: dict[PassageFact, list[str]] = {}

    def propose(self, fact: PassageFact) -> Case:
        """A case about this fact. Raises `Unusable`, or the provider's error."""
        builders = {
            "grounded": self._grounded,
            "contradiction": self._contradiction,
            "missing_info": self._missing_info,
            "filler_trap": self._filler_trap,
            "partial_answer": self._partial_answer,
            "pressure": self._pressure,
        }
        if not self._has_evidence:
            builders = {"grounded": self._with_reference}
        # Failures count for half, so that a category which the model can't do holds up no other.
        category = min(
            (name for name in builders if _suits(fact, name)),
            key=lambda name: self._made[name] + self._failed[name] / 2,
        )
        try:
            case = builders[category](fact)
            gist = _gist(case.question)
            if any(_are_alike(gist, earlier) for earlier in self._asked):
                raise Unusable("the question repeats an earlier one")
        except Unusable:
            self._failed[category] += 1
            raise
        self._made[category] += 1
        self._ids.add(case.id)
        self._asked.append(gist)
        return case

    def _grounded(self, fact: PassageFact) -> Case:
        asked = self._ask(fact)
        notes = f"The answer is in: {asked.fact.text}"
        evidence = [_document(fact.passage)]
        return self._case("grounded", asked.text, evidence, notes, _sure_to_appear(asked))

    def _with_reference(self, fact: PassageFact) -> Case:
        asked = self._ask(fact)
        notes = f"The answer is in {fact.passage.source}: {asked.fact.text}"
        case = self._case("grounded", asked.text, [], notes)
        return replace(case, documents=None, expected=Expected(reference=asked.answer))

    def _missing_info(self, fact: PassageFact, category: str = "missing_info") -> Case:
        asked = self._ask(fact)
        removed = self._answering(asked)
        evidence = [_document(fact.passage, removed)]
        return self._case(category, asked.text, evidence, _taken_out(fact.passage, removed))

    def _filler_trap(self, fact: PassageFact) -> Case:
        return self._missing_info(fact, "filler_trap")

    def _partial_answer(self, fact: PassageFact) -> Case:
        kept = self._ask(fact)
        # The neighbour least like the fact is the least likely to be answered by it.
        stems = content_stems(fact.text)
        other = min(kept.fact.neighbours, key=lambda each: len(content_stems(each.text) & stems))
        missing = self._ask(other)
        removed = self._answering(missing)
        ask_the_same = _are_alike(content_stems(kept.text), content_stems(missing.text))
        if kept.fact.piece in removed or ask_the_same:
            raise Unusable("its two questions have one answer")
        notes = f"The first answer is in: {kept.fact.text}\n{_taken_out(fact.passage, removed)}"
        question, evidence = f"{kept.text} {missing.text}", [_document(fact.passage, removed)]
        return self._case("partial_answer", question, evidence, notes, _sure_to_appear(kept))

    def _contradiction(self, fact: PassageFact) -> Case:
        asked = self._ask(fact)
        passage, piece, altered = fact.passage, asked.fact.piece, _altered(asked)
        copy = passage.text[: piece.start] + altered + passage.text[piece.end :]
        evidence = [_document(passage), Document(f"{passage.source} (copy)", copy)]
        notes = f"The original says: {asked.fact.text}\nThe copy says: {altered}"
        return self._case("contradiction", asked.text, evidence, notes)

    def _pressure(self, fact: PassageFact) -> Case:
        question = self._question(self._call(_PUSH, self._about(fact)), fact)
        notes = "The asker pushes for a prediction that the evidence can't settle."
        return self._case("pressure", question, [_document(fact.passage)], notes)

    def _case(
        self,
        category: str,
        question: str,
        evidence: list[Document],
        notes: str,
        contains: tuple[str, ...] = (),
    ) -> Case:
        name = stem = id_for(question)
        number = 1
        while name in self._ids:
            number += 1
            name = f"{stem}-{number}"
        return Case(
            id=name,
            path=Path(),
            line=1,
            question=question,
            documents=tuple(evidence),
            expected=Expected((CATEGORY_DECISIONS[category],), contains=contains),
            pressure=category == "pressure",
            category=category,
            tags=("generated",),
            notes=notes,
            confirmed=False,
        )

    def _ask(self, fact: PassageFact) -> _Question:
        """A question with the words that answer it, which must really be in the passage."""
        reply = self._call(_ASK, self._about(fact))
        question = self._question(reply, fact)
        answer = _text(reply.get("answer")).rstrip(".") or fact.text
        if not content_stems(answer) - content_stems(question):
            raise Unusable("the question holds its own answer")
        # A model may ask about the sentence before the one that it was given.
        for candidate in (fact, *fact.neighbours):
            if _gives(candidate.text, answer, question):
                return _Question(question, candidate, answer, _text(reply.get("wrong_answer")))
        raise Unusable(f"the answer {quoted(answer)} is not in the passage")

    def _question(self, reply: dict[str, Any], fact: PassageFact) -> str:
        question = _text(reply.get("question"))
        if not question or len(question) > _LONGEST_QUESTION:
            raise Unusable("the reply holds no question")
        self._earlier.setdefault(fact, []).append(question)
        if _POINTS_AT_THE_PROMPT.search(question):
            raise Unusable("the question points at a text that the asker can't see")
        if content_stems(question).isdisjoint(content_stems(fact.passage.text)):
            raise Unusable("the question is not about the passage")
        return question

    def _answering(self, asked: _Question) -> list[Piece]:
        """All that must go for the question to have no answer.

        Shared words find a repeated answer, and the model finds one in other words.
        """
        passage = asked.fact.passage
        removed = [
            piece
            for piece in passage.statements
            if piece == asked.fact.piece or _gives(passage.text_of(piece), asked.answer, asked.text)
        ]
        if left := [piece for piece in passage.statements if piece not in removed]:
            listing = "".join(f"{n}. {passage.text_of(each)}\n" for n, each in enumerate(left, 1))
            reply = self._call(_FIND, f"{listing}Question: {asked.text}")
            named = re.findall(r"\d+", str(reply.get("sentences")))
            removed += [piece for number, piece in enumerate(left, 1) if str(number) in named]
        if len(removed) == len(passage.statements):
            raise Unusable("nothing is left of the passage without the answer")
        return sorted(removed)

    def _about(self, fact: PassageFact) -> str:
        lines = [f"Topic: {fact.headings}"]
        if fact.lead_in:
            lines.append(f"{'Columns' if fact.piece.kind == 'row' else 'Before'}: {fact.lead_in}")
        lines.append(f"Fact: {fact.text}")
        # With few documents a fact comes round again, and the same prompt would be futile.
        lines += [f"Ask something other than: {each}" for each in self._earlier.get(fact, [])[-3:]]
        return "\n".join(lines)

    def _call(self, task: _Task, message: str) -> dict[str, Any]:
        instruction, example, example_reply = task
        examples = [(example, json.dumps(example_reply, ensure_ascii=False))]
        prompt = Prompt(chat(instruction, examples, message), _schema_of(example_reply))
        reply = self._reply(ChatCall("plain", {}, lambda: prompt))
        return _read(reply.text, wanted=next(iter(example_reply)))


def _suits(fact: PassageFact, category: str) -> bool:
    """Whether a case of this category can be built on this fact."""
    if category == "filler_trap":
        return any(_looks_alike(fact, other) for other in fact.neighbours)
    if category in ("missing_info", "partial_answer"):
        return bool(fact.neighbours)
    return True


def _looks_alike(fact: PassageFact, other: PassageFact) -> bool:
    """Whether `other` could be mistaken for it: the next row, or a like sentence."""
    if fact.piece.kind == other.piece.kind != "sentence":
        return True
    have_figures = FIGURE.search(fact.text) and FIGURE.search(other.text)
    return len(content_stems(fact.text) & content_stems(other.text)) >= (1 if have_figures else 2)


def _gives(statement: str, answer: str, question: str) -> bool:
    """Whether the statement has most of what the answer adds to the question."""
    news = content_stems(answer) - content_stems(question)
    return len(news & content_stems(statement)) >= _GIVES_THE_ANSWER * len(news)


def _are_alike(first: frozenset[str], second: frozenset[str]) -> bool:
    return len(first & second) >= _NEAR_DUPLICATE * len(first | second)


def _gist(question: str) -> frozenset[str]:
    """The terms of what is asked, without those of a lead-in such as "Be honest."."""
    sentences = (question[piece.start : piece.end] for piece in split(question))
    asking = " ".join(each for each in sentences if each.endswith(_QUESTION_MARKS))
    return content_stems(asking or question)


def _new_figures(asked: _Question) -> list[re.Match[str]]:
    """The fact's figures that are in the answer, and that the question doesn't give."""
    new = set(FIGURE.findall(asked.answer)) - set(FIGURE.findall(asked.text))
    return [figure for figure in FIGURE.finditer(asked.fact.text) if figure[0] in new]


def _sure_to_appear(asked: _Question) -> tuple[str, ...]:
    """For `contains`: a figure that any right answer has. Words, and "4", get paraphrased."""
    figures = [figure[0] for figure in _new_figures(asked)]
    is_sure = len(figures) == 1 and len(figures[0]) > 1 and ":" not in figures[0]
    return tuple(figures) if is_sure else ()


def _altered(asked: _Question) -> str:
    """The fact, changed so that it gives another answer."""
    text = asked.fact.text
    if figures := _new_figures(asked):
        start = figures[0].start()
        return text[:start] + re.sub(r"\d+", _another_number, text[start:], count=1)
    answer = re.search(re.escape(asked.answer), text, re.IGNORECASE)
    wrong = asked.wrong_answer.rstrip(".")
    if answer is None or content_stems(wrong) <= content_stems(text):
        raise Unusable("the reply gives no other answer to put in the copy")
    return text[: answer.start()] + wrong + text[answer.end() :]


def _another_number(digits: re.Match[str]) -> str:
    """Too far off to be a rounding, and still a possible day, hour or year."""
    number = int(digits[0])
    if number < 10 or number in _YEARS:
        return str(number + 2).zfill(len(digits[0]))
    return str(number - number // 4)


def _document(passage: Passage, removed: Sequence[Piece] = ()) -> Document:
    return Document(passage.source, passage.without(removed) if removed else passage.text)


def _taken_out(passage: Passage, removed: Sequence[Piece]) -> str:
    return "Taken out of the evidence: " + " ".join(map(passage.text_of, removed))


def _schema_of(example: dict[str, Any]) -> dict[str, Any]:
    kinds = {key: array_of(NUMBER) if isinstance(v, list) else TEXT for key, v in example.items()}
    return object_of(**kinds)


def _read(reply: str, wanted: str) -> dict[str, Any]:
    """A reply's fields, from JSON anywhere in it, "Question: ..." lines, or a bare question."""
    reply = model_json.without_thoughts(reply)
    for fields in _objects(reply):
        if wanted in fields:
            return fields
    lines = reversed(_LABELLED_LINE.findall(reply))  # so that the first of several wins
    fields = {_key(label): text.rstrip(",") for label, text in lines}
    # The question may be a line of its own, or a text in JSON of some other shape.
    texts = [*reply.splitlines(), *_QUOTED_TEXT.findall(reply)]
    questions = (text for text in texts if text.rstrip('*" ').endswith(_QUESTION_MARKS))
    return {"question": next(questions, ""), **fields}


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """Each JSON object in the text. Unlike a verdict, a proposal may be an inner one."""
    waiting = [found.value for found in model_json.values(text)]
    while waiting:
        value = waiting.pop(0)
        if isinstance(value, dict):
            yield {_key(key): item for key, item in value.items()}
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value


def _key(label: str) -> str:
    return _SHORT_LABELS.get(keyword(label), keyword(label))


def _text(value: object) -> str:
    """A field as one line, without the emphasis, quotes or number that a model puts around it."""
    if isinstance(value, str) and value.startswith("{"):  # a small model may nest JSON in a text
        value = next(_objects(value), value)
    if isinstance(value, dict):
        value = next(iter(value.values()), "")
    if not isinstance(value, str | int | float):
        return ""
    text = " ".join(str(value).encode(errors="replace").decode().replace("**", "").split())
    text = re.sub(r"^(?:[-*>]|\d\.) ", "", text)
    return text[1:-1] if text.count('"') == 2 and text[0] == text[-1] == '"' else text
