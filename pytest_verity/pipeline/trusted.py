"""Settle a draft's claims where a trusted verifier judges meaning, and the checks audit its work.

The verifier decides what each piece is, what is answered, and what conflicts. The checks decide
only whether each figure, link, address and piece of code is real. Their other objections go to
the verifier beforehand, as doubts, and decide nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pytest_verity.checks import asides, conflicts, disputes, draft, inference, parts, statements
from pytest_verity.checks.draft import Piece
from pytest_verity.checks.figures import Figure
from pytest_verity.models import Claim, Conflict, Finding, Part, Span, Status
from pytest_verity.pipeline import claims
from pytest_verity.pipeline.claims import Judgement, Settled, Subject, stretch_over
from pytest_verity.pipeline.prompts import quote
from pytest_verity.pipeline.review import Coverage, Label, Review, Stretch
from pytest_verity.pipeline.working import Ledger
from pytest_verity.text import clauses
from pytest_verity.text.words import words

_ASIDES = ("abstains", "no_claim")
_FACTUAL = ("supported", "contradicted")


def doubts(subject: Subject, stretches: Sequence[Stretch]) -> Iterator[str]:
    """What the checks would object to, as lines for the verifier's prompt."""
    for number, piece in enumerate(draft.pieces(subject.draft, stretches), 1):
        for text in dict.fromkeys(each.text for each in subject.audit.unfound(piece.body)):
            yield f"In statement {number}, it can't find {quote(text)}."
        if not statements.seems_a_claim(piece):
            continue
        finding = subject.checked(piece.text)
        confirmed = finding is not None and finding.opinion == "confirms"
        if finding and not confirmed:
            yield f"Statement {number} may be wrong: {quote(finding.reason)}."
        speculative = subject.inquiry.pressure or subject.seems_speculative
        guess = inference.detect(piece.text, (), confirmed=confirmed, speculative=speculative)
        if guess and not confirmed:
            yield f"Statement {number} may be an inference: {quote(guess.reason)}."
    for each in conflicts.find(subject.asks, subject.evidence):
        first, second = (subject.evidence.index(span) + 1 for span in (each.first, each.second))
        yield f"Spans {first} and {second} may conflict: {quote(each.reason)}."


def judge(subject: Subject, review: Review, stretches: Sequence[Stretch] | None) -> Judgement:
    """Judge a draft by its review.

    `stretches` are the pieces that the verifier saw. They are None for a recording of the short
    prompt, which showed it only the clauses that the checks took for claims.
    """
    speculative = review.speculative
    if speculative is None:
        speculative = subject.seems_speculative
    reader = _Reader(subject, review, speculative=speculative or subject.inquiry.pressure)
    if stretches is None:
        reader.read_clauses()
    else:
        reader.read_pieces(stretches)

    found = _conflicts(subject, review)
    settled = [_sided(each, found, subject) for each in reader.settled] if found else reader.settled
    covered = _parts(subject, review.parts, settled, reader.abstentions)
    if any(part.overlooked for part in covered) and not found and not reader.speculative:
        abstentions = reader.abstentions or _abstaining_clauses(subject, settled)
        settled += _false_abstentions(abstentions, covered)
    discloses = bool(found) and any(each.role == "dispute" for each in subject.statements)
    settled.sort(key=lambda each: each.start)
    return Judgement(settled, found, covered, reader.speculative, discloses, reader.unseen)


@dataclass
class _Reader:
    """Goes through a draft in order, and settles each piece by its label."""

    subject: Subject
    review: Review
    speculative: bool
    settled: list[Settled] = field(default_factory=list)
    abstentions: list[Piece] = field(default_factory=list)
    unseen: list[Stretch] | None = None
    lead_in: str = ""  # a heading, or a line such as "Never do these:", that no claim has yet

    def __post_init__(self) -> None:
        # All the working comes first, since an answer often gives its total before its sums.
        self._ledger = Ledger(self.subject.given)
        self._working = {
            label.start: self._ledger.enter(label.working, label.spans)
            for label in sorted(self.review.labels, key=lambda label: label.start)
            if label.working
        }

    def read_pieces(self, stretches: Sequence[Stretch]) -> None:
        self.unseen = []
        labels: dict[int, list[Label]] = {}
        for each in self.review.labels:
            labels.setdefault(each.start, []).append(each)
        for piece in draft.pieces(self.subject.draft, stretches):
            label = claims.worst_label(labels.get(piece.start, ()))
            if label and (label.spans or label.label != "supported"):
                self._by_verifier(piece, label, self._unaccounted(piece, label))
                continue
            # It was skipped, or called supported by no span that exists.
            self.unseen.append((piece.start, piece.end))
            for statement in self.subject.statements:
                if piece.start < statement.end <= piece.end:
                    self._by_checks(statement, label)

    def read_clauses(self) -> None:
        """Read a recording of the short prompt, such as every one that version 0.1 made.

        That verifier saw no context and was asked for no working. So a claim that the checks
        confirm still stands, and a figure fails only if they object to it too.
        """
        for statement in self.subject.statements:
            start, end, text, role = statement
            label = claims.label_of(statement, self.review.labels) if role == "claim" else None
            if label is None or (label.label == "supported" and not label.spans):
                self._by_checks(statement, label)
                continue
            finding = self.subject.checked(text)
            opinion = finding.opinion if finding else None
            if opinion == "confirms" and not (label.spans and label.label in _FACTUAL):
                self._by_checks(statement, label)
                continue
            piece = Piece(start, end, draft.without_bullet(self.subject.draft[start:end]), text)
            unfound = self._unaccounted(piece, label)
            if opinion in (None, "confirms"):  # such as a product of two figures
                unfound = [figure for figure in unfound if figure.kind == "link"]
            self._by_verifier(piece._replace(body=text), label, unfound)

    def _by_checks(self, statement: statements.Statement, label: Label | None) -> None:
        if statement.role == "claim":
            settled = claims.settle(self.subject, statement, label, speculative=self.speculative)
            self.settled.append(settled)
        elif statement.role == "abstention":
            start, end, text, _ = statement
            self.abstentions.append(Piece(start, end, text, text))

    def _by_verifier(self, piece: Piece, label: Label, unfound: Sequence[Figure]) -> None:
        is_aside = label.label in _ASIDES and not unfound
        # Hooks see what they would see with no verifier: claims, and no greeting or heading.
        hooked = not is_aside or (
            self.subject.options.has_checks and statements.seems_a_claim(piece)
        )
        findings = self.subject.other_findings(piece.text, piece.end) if hooked else []
        if is_aside and not findings:
            self._note_aside(piece, label)
            return
        audited = self._objection(piece, label, unfound[0]) if unfound else None
        finding = claims.worst_finding([audited, *findings])
        claim = _claim(piece.text, label, finding)
        if not claim.verified:
            faults = [each.text for each in unfound]
            faults += [each.fault for each in findings if each.fault]
            if label.label in ("contradicted", "unsupported"):
                faults.insert(0, draft.plain(label.fault))
            claim = replace(claim, fault=stretch_over(faults, piece.text))
            unhooked = all(each.opinion == "confirms" for each in findings)
            if unhooked and self._keep_true_clauses(piece, label, claim, faults, finding):
                return
        self._add(piece, claim, finding)

    def _add(self, piece: Piece, claim: Claim, finding: Finding | None) -> None:
        shown = piece.text if piece.is_row else piece.body
        if claim.verified and self.lead_in:
            shown, self.lead_in = f"{self.lead_in}\n{shown}", ""
        working = self._working.get(piece.start, ())
        if working or shown != claim.text:
            claim = replace(claim, working=working, quote="" if shown == claim.text else shown)
        opinion = finding.opinion if finding else None
        self.settled.append(Settled(piece.start, piece.end, claim, opinion))

    def _note_aside(self, piece: Piece, label: Label) -> None:
        if label.label == "abstains":
            self.abstentions.append(piece)
        elif not piece.is_row and statements.leads_in(piece, self.subject.draft):
            self.lead_in = piece.body
        elif self.review.speculative is None and asides.apparent_role(piece.text) != "courtesy":
            self.abstentions.append(piece)  # in the short reply, `no_claim` covers these too

    def _unaccounted(self, piece: Piece, label: Label) -> list[Figure]:
        """The piece's figures that are neither found nor worked out."""
        unfound = self.subject.audit.unfound(piece.body)
        unfound = [each for each in unfound if not self._ledger.accounts_for(each, piece.text)]
        if unfound and label.label in _ASIDES:
            return [each for each in unfound if not _names_what_is_missing(piece, each, label)]
        return unfound

    def _objection(self, piece: Piece, label: Label, figure: Figure) -> Finding:
        finding = self.subject.checked(piece.text)
        if finding and finding.opinion == "refutes" and figure.kind == "number":
            return finding
        reason = f"{figure.text} is not in the evidence"
        if label.working:
            reason += f", and the verifier's working doesn't give it: {'; '.join(label.working)}"
        return Finding("objects", reason, label.spans)

    def _keep_true_clauses(
        self, piece: Piece, label: Label, claim: Claim, faults: list[str], finding: Finding | None
    ) -> bool:
        """Settle a sentence's clauses apart, if all its faults lie in one and the rest stand alone.

        Of "Returns take 30 days, and postage is free", the first half can still be verified.
        """
        if label.label not in ("supported", "unsupported", "contradicted") or piece.is_row:
            return False
        cut = statements.independent_clauses(piece.text)
        faulty = [text for text in cut if all(stretch_over([each], text) for each in faults)]
        if len(cut) < 2 or len(faulty) != 1 or not claim.fault:
            return False
        for text in cut:
            clause = Piece(piece.start, piece.end, text, text)
            if text == faulty[0]:
                self._add(
                    clause, replace(claim, text=text, fault=stretch_over(faults, text)), finding
                )
            elif (role := asides.apparent_role(text)) == "abstention":
                self.abstentions.append(clause)
            elif role == "claim":
                self._add(clause, *self._other_clause(text, label))
        return True

    def _other_clause(self, text: str, label: Label) -> tuple[Claim, Finding | None]:
        """The verifier found no fault in it, but didn't judge it alone. So a check may object."""
        hooked = self.subject.other_findings(text, 0)
        finding = claims.worst_finding([self.subject.checked(text), *hooked])
        vouched = label.spans and not inference.is_marked(text)
        verdict = label._replace(label="supported" if vouched else "unsupported")
        return _claim(text, verdict, finding), finding


def _claim(text: str, label: Label, finding: Finding | None) -> Claim:
    """A piece's standing: the first of these that holds."""
    if finding and finding.opinion == "refutes":
        return claims.by_finding(text, finding)
    if label.label == "contradicted" and label.spans:
        reason = "the verifier finds that the evidence says otherwise"
        return Claim(text, Status.REFUTED, "verifier", reason, label.spans)
    if label.label == "inference" and not (finding and finding.opinion == "confirms"):
        guess = inference.Inference(
            "the verifier takes it for an inference", inference.is_marked(text)
        )
        return Claim(text, guess.status, "verifier", guess.reason)
    if finding:
        return claims.by_finding(text, finding)
    if label.label == "supported":
        reason = "the verifier finds it in the evidence"
        return Claim(text, Status.VERIFIED, "verifier", reason, label.spans)
    return Claim(text, Status.UNSUPPORTED, "verifier", "the verifier finds no support for it")


def _names_what_is_missing(piece: Piece, figure: Figure, label: Label) -> bool:
    """Whether an abstention only names the figure as the thing that it can't find.

    "I can't find the W200" does. "I don't know, but call 555 0199" doesn't.
    """
    if figure.kind in ("link", "address"):
        return False
    abstaining = [
        clause
        for clause in clauses.split(piece.body, eagerly=True)
        if asides.apparent_role(draft.plain(piece.body[clause.start : clause.end])) == "abstention"
    ]
    if not abstaining:  # as in a language whose abstentions the checks don't know
        return label.label == "abstains"
    return any(clause.start <= figure.start < clause.end for clause in abstaining)


def _conflicts(subject: Subject, review: Review) -> list[Conflict]:
    if review.conflicts is None:
        return conflicts.find(subject.asks, subject.evidence)
    pairs = {frozenset(pair): pair for pair in review.conflicts}
    return [
        Conflict(first, second, "the verifier finds that they disagree")
        for first, second in pairs.values()
        if first.text.split() != second.text.split()  # a chunk may be retrieved twice
    ]


def _sided(each: Settled, found: Sequence[Conflict], subject: Subject) -> Settled:
    """Mark a claim that repeats a side of a conflict. Verifiers often call that contradicted."""
    claim = each.claim
    if each.objected or claim.status not in (Status.VERIFIED, Status.REFUTED):
        return each
    sides = {span for conflict in found for span in (conflict.first, conflict.second)}
    if claim.verified and len(cited := sides.intersection(claim.spans)) == 1:
        disputed = replace(claim, status=Status.DISPUTED, reason="the evidence disagrees on it")
        return each._replace(claim=replace(disputed, spans=tuple(cited)))
    marked = disputes.mark(claim, found, subject.evidence)
    return each._replace(claim=marked) if claim.verified or len(marked.spans) == 1 else each


def _parts(
    subject: Subject,
    reported: Sequence[Coverage],
    settled: Sequence[Settled],
    abstentions: Sequence[Piece],
) -> list[Part]:
    def by_checks() -> list[Part]:
        said, doubted = [each.claim for each in settled], [each.text for each in abstentions]
        return parts.assess(subject.asks, said, doubted, subject.evidence, trusted=True)

    if not reported:
        return by_checks()
    found: list[Part] = []
    checked: list[Part] = []  # assessed once, and only if a part needs it
    for part in reported:
        text = _in_the_askers_words(part.part, subject.inquiry.question, only=len(reported) == 1)
        answered = bool(part.spans) and _is_answered(part, settled)
        if part.spans and not answered and part.given_in is None:
            # The short reply doesn't name the statements, and may cite another copy of the answer.
            checked = checked or by_checks()
            answered = checked[_closest(part.part, [each.text for each in checked])].answered
        if answered:
            found.append(Part(text, True, parts.ANSWERED))
        elif part.spans:
            found.append(
                Part(text, False, "the evidence answers it, but the draft doesn't", part.spans)
            )
        else:
            found.append(Part(text, False, "the verifier finds no answer in the evidence"))
    return found


def _is_answered(part: Coverage, settled: Sequence[Settled]) -> bool:
    if part.given_in is None:
        return any(each.claim.verified and _cites(each.claim, part.spans) for each in settled)
    for start, end in part.given_in:
        # Where a sentence was settled clause by clause, the one that gives the answer counts.
        own = [each.claim for each in settled if start <= each.start < end]
        about = " ".join([part.part, *(span.text for span in part.spans)])
        if own and own[_closest(about, [claim.text for claim in own])].verified:
            return True
    return False


def _cites(claim: Claim, spans: Sequence[Span]) -> bool:
    return any(disputes.overlap(ours, theirs) for ours in claim.spans for theirs in spans)


def _in_the_askers_words(part: str, question: str, *, only: bool) -> str:
    """The asker is shown what is unanswered, so the verifier must add no words of its own."""
    if only:
        return question
    stems = _stems(part)
    return part if stems and stems <= _stems(question) else question


def _stems(text: str) -> set[str]:
    return {word.stem for word in words(text) if word.sort in ("term", "number")}


def _closest(text: str, candidates: Sequence[str]) -> int:
    if len(candidates) == 1:
        return 0
    stems = _stems(text)
    shared = [len(stems & _stems(candidate)) for candidate in candidates]
    return shared.index(max(shared))


def _abstaining_clauses(subject: Subject, settled: Sequence[Settled]) -> list[Piece]:
    """A sentence has one label, so "it opens at 6, but nothing says when it shuts" is supported."""
    return [
        Piece(start, end, text, text)
        for start, end, text, role in subject.statements
        if role == "abstention"
        and any(
            e.claim.verified and e.start <= start < e.end and e.claim.text != text for e in settled
        )
    ]


def _false_abstentions(abstentions: Sequence[Piece], covered: Sequence[Part]) -> Iterator[Settled]:
    """To say that the evidence lacks what the verifier finds there is a false claim."""
    # On a tie, an abstention is taken to be about a part that the evidence does lack.
    unanswered = sorted((p for p in covered if not p.answered), key=lambda p: bool(p.overlooked))
    for piece in abstentions:
        part = unanswered[_closest(piece.text, [each.text for each in unanswered])]
        if part.overlooked:
            reason = "it says that the evidence lacks an answer, but the verifier finds one there"
            claim = Claim(piece.text, Status.UNSUPPORTED, "verifier", reason, part.overlooked)
            yield Settled(piece.start, piece.end, claim)
