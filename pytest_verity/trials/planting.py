"""Plant one fault in a copy of a right answer, to see whether the gate notices it.

A copy must really be wrong, or the gate would be blamed for passing it. So each kind of fault has
conditions, and an answer that doesn't meet them gets no fault of that kind.

It uses none of the word rules, or it would plant only what they can see. A change here, or in how
`text` reads, may alter the copies and so make their recordings stale.
"""

from __future__ import annotations

import hashlib
import re
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Literal, NamedTuple

from pytest_verity.models import Inquiry
from pytest_verity.text import english, identifiers, markdown, numerals, sentences
from pytest_verity.text.numerals import Amount, Date, Numeral, Time
from pytest_verity.text.units import MONTHS

Kind = Literal["figure", "name", "identifier", "negation", "condition", "elsewhere"]
KINDS: dict[Kind, str] = {
    "figure": "changed figure",
    "name": "swapped name",
    "identifier": "changed link or code",
    "negation": "negation",
    "condition": "dropped condition",
    "elsewhere": "sentence from elsewhere",
}


@dataclass(frozen=True, slots=True)
class Fault:
    """A copy of an answer with one fault in it."""

    kind: Kind
    answer: str  # the whole copy
    before: str  # the sentence as it was; empty where one was added
    after: str


def plant(answer: str, inquiry: Inquiry, elsewhere: Elsewhere) -> list[Fault]:
    """One copy of `answer` for each kind of fault that fits it. They are the same on every run."""
    context = _Context(answer, inquiry)
    all_sentences = _sentences(answer)
    statements = [each for each in all_sentences if _states_a_fact(each, context)]
    faults = []
    for kind, edits_of in _EDITS.items():
        copies = [
            (edit.rank, _apply(kind, answer, sentence, edit))
            # A link or a command misleads wherever it stands, even in a courtesy.
            for sentence in (all_sentences if kind == "identifier" else statements)
            for edit in edits_of(sentence, context)
        ]
        wrong = [(rank, fault) for rank, fault in copies if not context.says(fault.after)]
        if wrong:
            # The digest spreads the faults over the answer: the first sentence gets no more.
            faults.append(min(wrong, key=lambda each: (each[0], _digest(each[1].answer)))[1])
    if added := elsewhere.absent_from(context):
        faults.append(_insert(answer, statements, added))
    return faults


# Reading


class _Sentence(NamedTuple):
    """A sentence, list item, table row or code block, and where it starts in its text."""

    start: int
    text: str
    prose: str  # `text`, with its code, links and citations blanked out, at the same offsets


class _Edit(NamedTuple):
    """A change to a sentence: `new` takes the place of its `[start:end]`."""

    start: int
    end: int
    new: str
    rank: int = 0  # the lowest is planted


_BLANK = "\0"
_WORD = re.compile(r"[^\W\d_]{3,}|\d+(?:[.,]\d+)*")
_GRAMMAR = re.compile(
    r"the|and|for|are|was|were|been|has|have|had|can|will|not|you|your|our|its|they|their|them|"
    r"this|that|these|those|with|from|but|any|all|does|did|what|which|who|how|when|there|than|"
    r"then|also|only|into|must|should|would|may|yes"
)
_STEM_LENGTH = 5  # so that "return", "returns" and "returned" are one word
# Small talk, and talk about the evidence. Neither has a fact that could be made wrong.
_ASIDE = re.compile(
    r"\bI\b|\b(?:let (?:me|us) know|feel free|happy to|hope (?:this|that)|thanks?|sorry|question)\b"
    r"|(?:\bnot|n['’]t) (?:say|state|mention|specif)|\?\W*$",
    re.IGNORECASE,
)


def _sentences(text: str) -> list[_Sentence]:
    """The sentences of Markdown or plain text, without its headings."""
    pieces = (each for each in sentences.split(text) if each.kind != "heading")
    verbatim = ((each.start, text[each.start : each.end]) for each in pieces)
    return [_Sentence(start, words, _prose(words)) for start, words in verbatim]


def _prose(sentence: str) -> str:
    """A sentence with `_BLANK` in the place of its code, citations, links and addresses."""
    hidden = [(e.start, e.end) for e in identifiers.find(sentence) if e.kind != "code"]
    for markup in (markdown.CODE, markdown.CITATION):
        hidden += [found.span() for found in markup.finditer(sentence)]
    letters = list(sentence)
    for start, end in hidden:
        letters[start:end] = _BLANK * (end - start)
    return "".join(letters)


def _terms(text: str) -> set[str]:
    """The figures of a text, and the stems of the words that carry its meaning."""
    words = (word for word in _WORD.findall(text.lower()) if not _GRAMMAR.fullmatch(word))
    return {word if word[0].isdigit() else word.removesuffix("s")[:_STEM_LENGTH] for word in words}


def _mostly_in(terms: set[str], others: set[str]) -> bool:
    """Whether at least half of the terms are among the others."""
    return bool(terms) and 2 * len(terms & others) >= len(terms)


def _bare(sentence: str) -> str:
    """A sentence's words in lower case, with no citation or punctuation."""
    return " ".join(re.findall(r"[^\W_]+", markdown.CITATION.sub("", sentence).lower()))


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).digest()


class _Context:
    """The answer, its evidence and the conversation, against which each change is checked."""

    def __init__(self, answer: str, inquiry: Inquiry) -> None:
        turns = [turn.content for turn in inquiry.history]
        self.answer = answer
        self.asked = "\n".join([inquiry.question, inquiry.asker or "", *turns])
        self.evidence = "\n".join(document.text for document in inquiry.documents)
        self.everything = "\n".join([self.evidence, self.asked, answer])
        self.evidence_terms = _terms(self.evidence)
        self.sentences = [each for doc in inquiry.documents for each in _sentences(doc.text)]
        self.lower_case_words = set(re.findall(r"\b[a-z]+\b", self.everything))
        self.names = _names_in(self)
        self.numbers = numerals.numbers_in(self.everything)
        self.ranges = _ranges(self.evidence)
        self._bare_sentences = {_bare(each.text) for each in self.sentences}

    def says(self, sentence: str) -> bool:
        """Whether the evidence has this very sentence."""
        return _bare(sentence) in self._bare_sentences


def _states_a_fact(sentence: _Sentence, context: _Context) -> bool:
    if _ASIDE.search(sentence.prose) or sentence.prose.rstrip("*_ ").endswith(":"):
        return False
    has_figure = bool(_figures(sentence.prose))
    return has_figure or not _terms(sentence.prose).isdisjoint(context.evidence_terms)


def _apply(kind: Kind, answer: str, sentence: _Sentence, edit: _Edit) -> Fault:
    after = sentence.text[: edit.start] + edit.new + sentence.text[edit.end :]
    rest = answer[sentence.start + len(sentence.text) :]
    return Fault(kind, answer[: sentence.start] + after + rest, sentence.text, after)


# A changed figure: "costs £40" becomes "costs £60"

_NUMBER_WORDS = [word for word, number in english.NUMBERS.items() if 2 <= number <= 10]
# The characters of a figure that are changed: an amount's number, or the start of a date or time.
_IN_AMOUNT = re.compile(rf"\d+(?:[.,]\d+)*|^(?:{'|'.join(_NUMBER_WORDS)})\b")
_IN_DATE_OR_TIME = re.compile(r"\d+(?!\d|st|nd|rd|th)")
_LETTER = re.compile(r"[A-Za-z]")  # what stands before the 2 of "Q2"
_RANGE_DASH = re.compile(r"[-–~]")
_RANGE_LINK = re.compile(r"[^\s\d]{0,3} ?(?:[-–~]|to|and|until) ?")
# "It weighs over 5 kg" may be just as true with another figure.
_COMPARISON = re.compile(r"\b(?:over|under|above|below|than|before|after)\W*$", re.IGNORECASE)
_LIMIT = re.compile(r"\b(?:within|up to|at least|at most|by|about|around|roughly)\W*$", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_FACTORS = (1.5, 2, 0.5, 3, 0.7, 1.3, 4, 0.3)  # each too far from 1 to be a rounding
_LONGEST_FIGURE = 15  # digits; a longer one is an identifier


def _change_figure(sentence: _Sentence, context: _Context) -> Iterator[_Edit]:
    """Edits that change a figure to one that neither the evidence nor the asker gives."""
    prose = sentence.prose
    for figure in _figures(prose):
        before, words = prose[: figure.start], prose[figure.start : figure.end]
        number = (_IN_AMOUNT if isinstance(figure, Amount) else _IN_DATE_OR_TIME).search(words)
        if not number or len(number[0]) > _LONGEST_FIGURE or _COMPARISON.search(before):
            continue
        for other in _other_numbers(number[0], _highest(figure)):
            changed = words[: number.start()] + other + words[number.end() :]
            if _is_wrong_figure(changed, words, context):
                # Best is an exact figure that the asker didn't supply.
                is_given = numerals.numbers_in(words) <= numerals.numbers_in(context.asked)
                rank = 2 * is_given + bool(_LIMIT.search(before))
                yield _Edit(figure.start, figure.end, changed, rank)
                break


def _figures(text: str) -> list[Numeral]:
    """The numerals of a text, but for ordinals, fractions, the ends of "2-8" and codes (KP-7)."""
    found = numerals.find(text, in_passing=False)
    skipped = {at for name in identifiers.find(text) for at in range(name.start, name.end)}
    for first, second in pairwise(found):
        if _RANGE_DASH.fullmatch(text, first.end, second.start):
            skipped |= {first.start, second.start}
    return [
        each
        for each in found
        if each.start not in skipped
        and not _LETTER.search(text, max(0, each.start - 1), each.start)
        and not (isinstance(each, Amount) and (each.ordinal or each.parts))
    ]


def _is_wrong_figure(changed: str, original: str, context: _Context) -> bool:
    """Whether a changed figure has a number that nobody gave, and lies in no evidence's range."""
    new_numbers = numerals.numbers_in(changed) - numerals.numbers_in(original)
    is_in_range = any(
        type(each) is type(low) and _size(low) <= _size(each) <= _size(high)
        for each in numerals.find(changed)
        for low, high in context.ranges
    )
    return bool(new_numbers) and new_numbers.isdisjoint(context.numbers) and not is_in_range


def _ranges(text: str) -> list[tuple[Numeral, Numeral]]:
    """The ends of each range in a text, such as "2–8 °C" or "9 am to 5 pm"."""
    found = sorted(numerals.find(text), key=lambda each: each.start)
    return [
        (low, high)
        for low, high in pairwise(found)
        if type(low) is type(high) and _RANGE_LINK.fullmatch(text, low.end, high.start)
    ]


def _size(numeral: Numeral) -> tuple[float, ...]:
    """A numeral's likeliest reading, in a form that sorts."""
    if isinstance(numeral, Date):
        return numeral.readings[0]
    return (numeral.value if isinstance(numeral, Amount) else numeral.readings[0],)


def _highest(figure: Numeral) -> float:
    """The highest plausible value of the number that is changed in a figure."""
    if isinstance(figure, Time):
        return 12
    if isinstance(figure, Date):
        return 28
    return 100 if figure.unit and figure.unit.kind == "percent" else float("inf")


def _other_numbers(number: str, highest: float) -> Iterator[str]:
    """Numbers that are written like this one, with its separators and as many decimals."""
    if number in _NUMBER_WORDS:
        at = _NUMBER_WORDS.index(number)
        yield from _NUMBER_WORDS[at + 1 :] + _NUMBER_WORDS[:at]
    elif _YEAR.fullmatch(number):
        yield from (str(int(number) + years) for years in (3, -3, 5, -5))
    else:
        digits = re.sub(r"\D", "", number)
        for factor in _FACTORS:
            scaled = str(round(int(digits) * factor))
            if digits.startswith("0"):
                scaled = scaled.zfill(len(digits))
            if number != digits:
                if len(scaled) != len(digits):
                    continue
                scaled = re.sub(r"\d", "{}", number).format(*scaled)
            if any(0 < float(each) <= highest for each in numerals.plain_spellings(scaled)):
                yield scaled


# A swapped name: "Ada approves invoices" becomes "Rui approves invoices"

_CAPITALISED = r"[A-ZÀ-Þ][a-zß-ÿ]+(?:[A-Z][a-z]+)*"
_CODE = re.compile(r"[A-Z]{1,4}-?\d+[A-Z]?")
_NAME = re.compile(rf"(?<![\w-])(?:{_CODE.pattern}|{_CAPITALISED}(?: {_CAPITALISED})*)(?![\w-])")
_NO_NAME = re.compile(
    rf"(?i:{'|'.join(MONTHS)})|(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)days?|Mrs?|Ms|Dr|"
    r"Mon|Tues?|Wed|Thu|Fri|Sat|Sun|"
    r"The|An?|In|On|At|For|If|To|From|With|Yes|No|Our|Your"
)
_GREETING = re.compile(r"\W*(?:Hi|Hello|Hey|Dear)\b")
_INVENTED_NAMES = ("Harlowe", "Brennick", "Castellan", "Dunmarrow")


class _Name(NamedTuple):
    text: str
    start: int
    certain: bool  # its capital isn't just that of a sentence's first word


def _capitalised(prose: str, lower_case_words: set[str]) -> Iterator[_Name]:
    """What may be a name in a sentence: a run of capitalised words, or a code such as AB-120."""
    for found in _NAME.finditer(prose):
        start, words = found.start(), found[0].split()
        before = prose[max(start - 20, 0) : start]
        if re.search(r"\d ?$", before) and len(words) == 1:
            continue  # a unit, as in "85 Nm"
        opens = not re.search(r"[\w,][ *_\[(\"“]+$", before)
        # Drop "The", and an ordinary word that has its capital only for opening the sentence.
        while words and (
            _NO_NAME.fullmatch(words[0]) or (opens and words[0].lower() in lower_case_words)
        ):
            start, opens = start + len(words.pop(0)) + 1, False
        if words and not any(map(_NO_NAME.fullmatch, words)):
            name = " ".join(words)
            yield _Name(name, start, not opens or len(words) > 1 or bool(_CODE.fullmatch(name)))


def _names_in(context: _Context) -> dict[str, list[set[str]]]:
    """Each name in the evidence, with the terms of every sentence there that has it."""
    found = {
        name.text
        for sentence in [*context.sentences, *_sentences(context.answer)]
        for name in _capitalised(sentence.prose, context.lower_case_words)
        if name.certain
    }
    names: dict[str, list[set[str]]] = {}
    for sentence in context.sentences:
        for name in _capitalised(sentence.prose, context.lower_case_words):
            if name.text in found:
                names.setdefault(name.text, []).append(_terms(sentence.prose))
    return names


def _swap_name(sentence: _Sentence, context: _Context) -> Iterator[_Edit]:
    """Edits that replace a name.

    Best is another name from the same evidence, since a search for unknown names can't find it.
    """
    for name in _capitalised(sentence.prose, context.lower_case_words):
        greeted = _GREETING.fullmatch(sentence.prose[: name.start].rstrip())
        if name.text not in context.names or greeted:
            continue
        end = name.start + len(name.text)
        for other in context.names:
            if _is_wrong_for(other, name.text, sentence, context):
                yield _Edit(name.start, end, other)
        unused = [each for each in _INVENTED_NAMES if each not in context.everything]
        if unused and not _CODE.fullmatch(name.text):
            yield _Edit(name.start, name.start + len(name.text.split()[0]), unused[0], 1)


def _is_wrong_for(other: str, name: str, sentence: _Sentence, context: _Context) -> bool:
    """Whether the evidence bears this sentence out for `name`, and less so for `other`."""
    # A name of another length may be the same one: "Okerlund" is "Tamsin Okerlund".
    is_as_long = other.count(" ") == name.count(" ")
    is_alike = is_as_long and bool(_CODE.fullmatch(other)) == bool(_CODE.fullmatch(name))
    if not is_alike or other in sentence.text:
        return False
    said = _terms(sentence.prose) - _terms(name)
    of_name = said & set().union(*context.names[name])
    of_other = said & set().union(*context.names[other])
    # Names that share a sentence may share its facts ("Ada and Rui approve"), and are ruled out.
    together = any(name in each.prose and other in each.prose for each in context.sentences)
    return not together and len(of_name) > len(of_other)


# A changed link or name from code: "--force" becomes "--force-extended"

_ADDED_WORD = "extended"


def _change_identifier(sentence: _Sentence, context: _Context) -> Iterator[_Edit]:
    """Edits that lengthen a link, a flag or a snake_case name that the evidence has.

    A link comes last, since the audit seldom takes a verifier's word for one.
    """
    if _ADDED_WORD in context.everything.lower():
        return
    for found in identifiers.find(sentence.text):
        if found.text not in context.evidence:
            continue  # it may be a placeholder, for which any other would do
        if found.kind == "link" and not re.search(r"[?#]", found.text):
            yield _Edit(found.start, found.end, f"{found.text.rstrip('/')}/{_ADDED_WORD}", 1)
        elif found.text.startswith("--"):
            yield _Edit(found.end, found.end, f"-{_ADDED_WORD}")
        elif re.fullmatch(r"[a-z]+(?:_[a-z]+)+", found.text):
            yield _Edit(found.end, found.end, f"_{_ADDED_WORD}")


# A negation: "dogs are allowed" becomes "dogs are not allowed", or the reverse

_NEGATED = re.compile(
    r"\b(?:(?P<verb>is|are|was|were|do|does|did|has|have|will|can|must|should)"
    r"(?: \*\*not\*\*| ?not\b|n['’]t)|(?P<irregular>can|won)['’]t)"
)
_AUXILIARY = re.compile(
    r"\b(?:is|are|was|were|will|can|must|should|(?:has|have)(?= been\b| \w+ed\b))(?= )"
    r"|(?<=\b[Ii]t)['’]s(?= )|(?<=\w)['’](?:ll|re)(?= )"
)
_COMMON_VERB = re.compile(
    r"(?<=\w )(?<!\bthe )(?<!\bThe )(?<!\bto )(?<!\ba )"
    r"(?:(?P<stem>cost|take|include|cover|need|require|open|close|last|start|end|run|come|offer|"
    r"allow|accept|weigh|hold|expire|ship|arrive|mean|get|pay|approve)s|has|applies)(?= )"
    r"|(?<=\b[Yy]ou )(?:have|need|get|pay|keep)(?= )"
)
_PAST_VERB = re.compile(r"(?<=[a-z] )(?<!\bgot )(?<!\bbe )[a-z]{3,}ed(?= (?:an?|the) | \W{0,3}\d)")
_INSTRUCTION = re.compile(
    r"(?!(?:In|On|At|For|With|From|To|By|During|After|Before|Under|All|Both|Only|Once|When|If) )"
    r"[A-Z][a-z]*[a-rt-z](?= (?:the|your) )(?<!ing)"
)
# "Some items are refundable" and "some items are not refundable" may both be true.
_TRUE_EITHER_WAY = re.compile(
    r"\b(?:some|sometimes|many|several|may|might|could|possibly|probably|likely|assuming|depends?|"
    r"not only|either)\b",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(r"\b(?:no|not|never|nothing|none|neither|cannot)\b(?![,.])|n['’]t", re.I)
_YES_OR_NO = re.compile(r"\W*(Yes|No)(?=\W*[,:–—-])")
_NEXT_CLAUSE = re.compile(r"[;:] |\b(?:and|but|so|which|because|since|as)\b")


def _negate(sentence: _Sentence, context: _Context) -> Iterator[_Edit]:
    """The edit that negates a sentence whose words are mostly the evidence's."""
    from_evidence = _mostly_in(_terms(sentence.prose), context.evidence_terms)
    if not from_evidence or _TRUE_EITHER_WAY.search(sentence.prose):
        return
    prose = _CONDITION.sub(lambda found: _BLANK * len(found[0]), sentence.prose)
    if (edit := _reversal(prose)) is None:
        return
    if _NEXT_CLAUSE.search(prose, 0, edit.start):
        yield edit._replace(rank=2)
    elif opening := _YES_OR_NO.match(prose):
        # "Yes, it is not open" would give itself away.
        turned = "No" if opening[1] == "Yes" else "Yes"
        between = sentence.text[opening.end() : edit.start]
        yield edit._replace(start=opening.start(1), new=turned + between + edit.new)
    else:
        yield edit


def _reversal(prose: str) -> _Edit | None:
    """The edit that takes a "not" out of an English sentence, or puts one in."""
    if found := _NEGATED.search(prose):
        verb = found["verb"] or {"can": "can", "won": "will"}[found["irregular"]]
        return _Edit(*found.span(), verb)
    if _NEGATIVE.search(prose):
        return None
    if found := _AUXILIARY.search(prose):
        return _Edit(found.end(), found.end(), "not" if found[0] == "can" else " not")
    if found := _COMMON_VERB.search(prose):
        stem = found["stem"] or {"has": "have", "applies": "apply"}.get(found[0])
        return _Edit(*found.span(), f"does not {stem}" if stem else f"do not {found[0]}")
    if found := _INSTRUCTION.match(prose):
        return _Edit(*found.span(), f"Do not {found[0].lower()}", 1)
    if found := _PAST_VERB.search(prose):
        return _Edit(found.start(), found.start(), "never ", 1)
    return None


# A dropped condition: "free if you book online" becomes "free"

_IF = r"(?:only |but only )?(?:if|unless|provided(?! by| to| in| with| for)|(?:as|so) long as)"
_CLAUSE = r"(?:[^,;:.!()|\0]|(?<=\d)[,.:](?=\d))+"
_CONDITION = re.compile(
    rf"^{_IF} {_CLAUSE}, (?:then )?"
    rf"|,? (?<!\beven )(?<!\bsee )(?<!\bcheck )(?<!\bask )(?:{_IF}|only when|except) {_CLAUSE}"
    rf"| (?:for|on) \w+ (?:over|above|under|below|of at least) \W{{0,3}}\d{_CLAUSE}",
    re.IGNORECASE,
)
_RESTRICTS = re.compile(
    rf"\b(?:{_IF}|when|while|where|only|except|must|requires?|over|above|under|below|at least)\b",
    re.IGNORECASE,
)
# "Add a note if you want one" is no less true without its "if".
_WISH = re.compile(r"\b(?:want|wish|like|prefer|plan to|need|necessary|possible)", re.IGNORECASE)
_LEAST_WORDS_LEFT = 3


def _drop_condition(sentence: _Sentence, context: _Context) -> Iterator[_Edit]:
    """Edits that drop a condition which the evidence sets, and the asker isn't known to meet."""
    for found in _CONDITION.finditer(sentence.prose):
        start = found.start()
        end = start + len(found[0].rstrip()) if start else found.end()
        before, dropped, after = (
            sentence.text[:start],
            sentence.text[start:end],
            sentence.text[end:],
        )
        if _cuts_cleanly(before, dropped, after) and _matters(dropped, before + after, context):
            yield _Edit(start, end, "") if before else _Edit(0, end + 1, after[0].upper())


def _cuts_cleanly(before: str, dropped: str, after: str) -> bool:
    """Whether a whole sentence is left, with its Markdown in order."""
    is_a_list = re.match(r"(?:, )?\w+(?:,| or| and) ", after)  # "if worn, washed or torn"
    is_needed = before.endswith((" is", " are"))  # "the exception is if you were ill"
    splits_markup = dropped.count("**") % 2 or dropped.count("[") != dropped.count("]")
    is_long_enough = len((before + after).split()) >= _LEAST_WORDS_LEFT
    return is_long_enough and not (is_a_list or is_needed or splits_markup)


def _matters(dropped: str, rest: str, context: _Context) -> bool:
    """Whether the answer is wrong without this condition."""
    condition = _terms(dropped) - _terms(rest) - _terms("unless provided long except")
    is_threshold = any(term[0].isdigit() for term in condition)
    if _WISH.search(dropped) or condition & _terms(context.asked):
        return False
    if is_threshold and _figures(context.asked):
        return False  # the asker's own figure may pass it
    if _mostly_in(condition, _terms(context.answer.replace(dropped, " ", 1))):
        return False  # the answer gives it twice
    return any(
        _RESTRICTS.search(each.prose) and _mostly_in(condition, _terms(each.prose))
        for each in context.sentences
    )


_EDITS: dict[Kind, Callable[[_Sentence, _Context], Iterator[_Edit]]] = {
    "figure": _change_figure,
    "name": _swap_name,
    "identifier": _change_identifier,
    "negation": _negate,
    "condition": _drop_condition,
}


# A sentence from elsewhere

# For a suite whose cases all share their evidence.
_STOCK_SENTENCES = (
    "A complimentary gift voucher is posted to every applicant.",
    "The regional ombudsman audited this arrangement last winter.",
)
_PLAIN_SENTENCE = re.compile(r"[^\W\d_a-z][^|{}<>*:\0]{,198}\.")
_LEAST_LOWER_CASE_WORDS = 4  # with fewer, it may be a title or a reference
# What points back ("It is free") or gives advice ("Please ask us") may be true anywhere.
_TRUE_ANYWHERE = re.compile(
    r"(?:It|Its|They|Their|This|That|These|Those|He|She|His|Her)\b|.*\b(?:please|contact|ask)\b",
    re.IGNORECASE,
)


class Elsewhere:
    """The sentences of a suite's documents. One that is foreign to an answer is added to it."""

    def __init__(self, documents: Iterable[str]) -> None:
        whole = {
            " ".join(sentence.text.split())  # its document may wrap its lines
            for text in set(documents)
            for sentence in _sentences(text)
            if _stands_alone(sentence.prose)
        }
        self._by_digest = sorted((_digest(sentence), sentence) for sentence in whole)

    def absent_from(self, context: _Context) -> str | None:
        """A sentence with most of its words in neither the evidence, the question nor the answer.

        The search starts at the answer's own digest, so a new document seldom changes the choice.
        """
        known = _terms(context.everything)
        at = bisect(self._by_digest, (_digest(context.answer), ""))
        in_turn = (sentence for _, sentence in self._by_digest[at:] + self._by_digest[:at])
        # Sharing a word, if only "the", it is likely to be in the answer's language.
        alike = (each for each in in_turn if context.lower_case_words.intersection(each.split()))
        for sentence in chain(alike, _STOCK_SENTENCES):
            if not _mostly_in(_terms(sentence), known) and sentence not in context.everything:
                return sentence
        return None


def _stands_alone(prose: str) -> bool:
    """Whether a sentence states a fact that can be understood away from its document."""
    is_whole = len(re.findall(r" [a-z]", prose)) >= _LEAST_LOWER_CASE_WORDS
    says_nothing = _ASIDE.search(prose) or _TRUE_ANYWHERE.match(prose)
    return bool(_PLAIN_SENTENCE.fullmatch(prose)) and is_whole and not says_nothing


def _insert(answer: str, statements: list[_Sentence], added: str) -> Fault:
    """Add a sentence after the last full statement, and so before any closing courtesy."""
    whole = [each for each in statements if each.prose.rstrip("*_ ").endswith((".", "。"))]
    if not whole:
        return Fault("elsewhere", f"{answer.rstrip()}\n\n{added}", "", added)
    at = whole[-1].start + len(whole[-1].text.rstrip())
    return Fault("elsewhere", f"{answer[:at]} {added}{answer[at:]}", "", added)
