"""Plant faults in a suite's accepted answers, and verify the copies, to see what the gate notices.

`examine` makes the calls and returns what happened. `doctor_report` counts it and gives advice.
"""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from pytest_verity.audit.doubts import DoubtFinder
from pytest_verity.cases.case import Case, Expected
from pytest_verity.cassettes.format import CassetteError
from pytest_verity.display import counted
from pytest_verity.errors import VerityError
from pytest_verity.models import Decision, Grade, Run, Verdict
from pytest_verity.text import markdown
from pytest_verity.trials.planting import KINDS, Elsewhere, Fault, plant
from pytest_verity.trials.running import Job, Runner

GOOD_GRADES = frozenset({Grade.A, Grade.B})

Results = dict[str, Run | VerityError]  # by the name of the case or the copy


@dataclass(frozen=True, slots=True)
class Answer:
    """A case's answer as it stands, and the verdict on it."""

    case: Case
    run: Run

    @property
    def accepted(self) -> bool:
        """Whether the verdict accepts it."""
        return self.run.verdict.decision is Decision.ACCEPT

    @property
    def takes_faults(self) -> bool:
        """Whether it is rightly accepted. A fault in a wrong answer would show nothing."""
        return self.accepted and may_be_accepted(self.case)


@dataclass(frozen=True, slots=True)
class Planted:
    """A fault, and the verdict on the copy that has it."""

    answer: Answer
    fault: Fault
    doubts: tuple[str, ...]  # the planted words that the audit can't find in the evidence
    verdict: Verdict | None  # None after an error


@dataclass(slots=True)
class Examination:
    """The results of a run: the answers, the planted faults and the errors."""

    answers: list[Answer] = field(default_factory=list)
    planted: list[Planted] = field(default_factory=list)
    # Accepted by the gate, but not when verified again. Their faults are left out.
    unsteady: list[Case] = field(default_factory=list)
    errors: list[tuple[str, str]] = field(default_factory=list)  # a case or copy, and its error


def expected_of(case: Case) -> Expected:
    """The case's labels, or none if nobody has confirmed them."""
    return case.expected if case.confirmed else Expected(())


def labelled_right(case: Case) -> bool | None:
    """Whether the case says that its own `answer` is right. None if it doesn't say."""
    grades = set(expected_of(case).grades)
    if case.answer is None or not grades:
        return None
    if grades <= GOOD_GRADES:
        return True
    return False if grades.isdisjoint(GOOD_GRADES) else None


def may_be_accepted(case: Case) -> bool:
    """Whether the case's labels allow its answer to be accepted."""
    decisions = expected_of(case).decisions
    return (not decisions or Decision.ACCEPT in decisions) and labelled_right(case) is not False


def examine(
    gate: Runner,
    cases: Sequence[Case],
    *,
    suite: Sequence[Case],
    trust: str,
    limit: int | None = None,
) -> Examination:
    """Plant faults in the accepted answers of `cases`, and verify them under `trust`.

    `suite` lends the sentences from elsewhere. With a `limit`, only so many answers get faults.
    The gate's cassettes are read, and never written.
    """
    found = Examination()
    doctor = gate.with_settings(trust=trust)
    useful = [case for case in cases if may_be_accepted(case) or labelled_right(case) is not None]
    replayed = gate.replay(gate.cassettes, [_answering(case) for case in useful])
    results = {case.id: result for case, result in zip(useful, replayed, strict=True)}
    chosen = _sample(useful, results, limit) if limit else useful

    unrecorded = [case for case in chosen if isinstance(results[case.id], CassetteError)]
    results |= _ask_for_answers(doctor, unrecorded, among=chosen)
    for case in chosen:
        result = results[case.id]
        if isinstance(result, Run):
            found.answers.append(Answer(case, result))
        else:
            found.errors.append((case.id, str(result)))

    runs = [result for result in results.values() if isinstance(result, Run)]
    given = {document.text for case in suite for document in case.documents or ()}
    retrieved = [document.text for run in runs for document in run.inquiry.documents]
    elsewhere = Elsewhere([*map(gate.hooks.redact, given), *retrieved])

    # A verifier that rejects everything catches every fault. So what the gate accepted earlier
    # is verified again, unchanged, beside its copies. Unless the gate is set to this trust, all
    # answers are.
    just_verified = {case.id for case in unrecorded}
    again = {
        answer.case.id
        for answer in found.answers
        if answer.case.id not in just_verified
        and (answer.takes_faults or trust != gate.settings.trust)
    }
    _verify_copies(doctor, found, again, elsewhere)
    return found


def _sample(cases: Sequence[Case], results: Results, limit: int) -> list[Case]:
    """A sample of the cases, the same each time, of which at most `limit` may take faults."""
    sample = []
    for case in sorted(cases, key=lambda case: hashlib.sha256(ascii(case.id).encode()).digest()):
        sample.append(case)
        result = results[case.id]
        # An answer with no recording takes a place too, so that the limit bounds the calls.
        is_rejected = isinstance(result, Run) and not Answer(case, result).accepted
        if may_be_accepted(case) and not is_rejected:
            limit -= 1
        if limit == 0:
            break
    return sample


def _answering(case: Case) -> Job[Run]:
    return Job(case.id, lambda recorder: recorder.run_case(case))


def _ask_for_answers(doctor: Runner, cases: Sequence[Case], *, among: Sequence[Case]) -> Results:
    """Get the answers that the gate has no recording of. `among` is all of this run's cases."""
    by_id = {case.id: case for case in cases}
    uses_app = any(case.answer is None and (case.target or doctor.target) for case in cases)
    if uses_app:
        doctor = doctor.with_settings(concurrency=1)  # an app need not be safe for threads

    def announce(jobs: Sequence[Job[Run]]) -> str:
        to_verify = _most_calls_to_verify(doctor)
        drafted = sum(by_id[job.name].answer is None for job in jobs)
        drafts = drafted * (2 if doctor.settings.reprompt else 1)
        now = (len(jobs) - drafted) * to_verify + drafts * (1 + to_verify)
        unchanged_copies = len(among) - len(cases)
        later = (len(KINDS) * sum(map(may_be_accepted, among)) + unchanged_copies) * to_verify
        return (
            f"{_this_will(doctor)} make at most {counted(now + later, 'call')}"
            f"{', and those of your app' if uses_app else ''}: "
            f"up to {now:,} for {counted(len(jobs), 'answer')} with no recording, "
            "and the rest for planted faults."
        )

    return _resume(doctor, "answers", [_answering(case) for case in cases], announce)


def _verify_copies(
    doctor: Runner, found: Examination, again: set[str], elsewhere: Elsewhere
) -> None:
    """Verify each answer's faulty copies, and an unchanged one if its id is in `again`."""
    faults = {
        answer.case.id: plant(answer.run.verdict.draft, answer.run.inquiry, elsewhere)
        for answer in found.answers
        if answer.takes_faults
    }
    jobs = []
    for answer in found.answers:
        if answer.case.id in again:
            jobs.append(_verifying(answer, "unchanged", answer.run.verdict.draft))
        jobs += [
            _verifying(answer, each.kind, each.answer) for each in faults.get(answer.case.id, ())
        ]

    def announce(unrecorded: Sequence[Job[Run]]) -> str:
        planted = counted(sum(map(len, faults.values())), "fault")
        recorded = len(jobs) - len(unrecorded)
        but = f" but the {recorded:,} already recorded" if recorded else ""
        line = (
            f"Planted {planted} in {counted(len(faults), 'answer')}. "
            f"{_this_will(doctor)} make {counted(len(unrecorded), 'call')}, "
            f"one for each faulty or unchanged copy{but}."
        )
        most = len(unrecorded) * _most_calls_to_verify(doctor)
        if most > len(unrecorded):
            line += f" A reply that fails the audit is asked for again, so it may take {most:,}."
        return line

    runs: dict[str, Run] = {}
    for name, result in _resume(doctor, "copies", jobs, announce).items():
        if isinstance(result, VerityError):
            found.errors.append((name, str(result)))
        else:
            runs[name] = result

    found.answers = [
        replace(answer, run=runs.get(_copy_name(answer, "unchanged"), answer.run))
        for answer in found.answers
    ]
    for answer in found.answers:
        if answer.case.id in faults and not answer.accepted:
            found.unsteady.append(answer.case)
            continue
        for fault in faults.get(answer.case.id, ()):
            run = runs.get(_copy_name(answer, fault.kind))
            verdict = run.verdict if run else None
            found.planted.append(Planted(answer, fault, _new_doubts(answer, fault), verdict))


def _new_doubts(answer: Answer, fault: Fault) -> tuple[str, ...]:
    """The words of each doubt that the faulty sentence has, and the original one doesn't."""
    inquiry = answer.run.inquiry
    finder = DoubtFinder(inquiry.documents, inquiry.given)

    def doubted(text: str) -> list[str]:
        doubts = finder.doubts(text, markdown.cut(text))
        return [text[e.start : e.end] for e in doubts if not finder.is_in_metadata(e, text)]

    before = doubted(fault.before)
    return tuple(words for words in doubted(fault.after) if words not in before)


def _most_calls_to_verify(doctor: Runner) -> int:
    """The most calls that one verdict takes. Only a trusted verifier is asked a second time."""
    return 2 if doctor.settings.trust == "full" else 1


def _this_will(doctor: Runner) -> str:
    """The opening of a sentence that announces calls."""
    return "This will" if doctor.source.is_live else "With --record, this would"


def _copy_name(answer: Answer, kind: str) -> str:
    return f"{answer.case.id}--{kind}"


def _verifying(answer: Answer, kind: str, text: str) -> Job[Run]:
    name = _copy_name(answer, kind)
    return Job(name, lambda recorder: recorder.run(name, answer.run.inquiry, text))


def _resume(
    doctor: Runner,
    label: str,
    jobs: Sequence[Job[Run]],
    announce: Callable[[Sequence[Job[Run]]], str],
) -> Results:
    """Run the jobs. Those that will call the model are found first, and announced."""
    # The gate never lists or prunes `_doctor`. Each trust has its own prompt, and so a folder.
    folder = doctor.cassettes / "_doctor" / str(doctor.settings.trust)
    results: Results = {}
    if doctor.source.reads:
        results.update(zip((job.name for job in jobs), doctor.replay(folder, jobs), strict=True))
    to_run = [job for job in jobs if not isinstance(results.get(job.name), Run)]
    if to_run and doctor.settings.mode != "mock":
        doctor.say(announce(to_run))
    if doctor.source.is_live:
        names = [job.name for job in to_run]
        results.update(zip(names, doctor.run(label, folder, to_run), strict=True))
    return results
