"""The doctor's report on planted faults, and its recommendation for `verity_trust`."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from tabulate import tabulate

from pytest_verity.display import counted, listed, one_line
from pytest_verity.gate.statistics import wilson
from pytest_verity.models import Decision, Status, Verdict
from pytest_verity.settings import Settings
from pytest_verity.trials.doctor import (
    GOOD_GRADES,
    Answer,
    Examination,
    Planted,
    expected_of,
    labelled_right,
)
from pytest_verity.trials.planting import KINDS
from pytest_verity.trials.probe import MOST_UNREADABLE
from pytest_verity.trials.running import Share

# `full` needs this share of the faults caught, of the planted doubts not explained away, and of the
# right answers cleared.
NEEDED_SHARE = 0.9
# There must be enough faults for the interval to rule out a share this low. That takes 8 of 8,
# or 18 of 20. And no one kind of fault may be clearly under it.
CARELESS_SHARE = 2 / 3
# A few will do: a verifier that is too strict makes a run red, and never falsely green.
LEAST_RIGHT_ANSWERS = 3
UNREADABLE = "This model can't keep to the reply format. Set verity_verifier_model to another."

_LONGEST_SENTENCE = 300

Fate = Literal["verifier", "check", "otherwise", "explained", "through", "unreadable", "error"]
_CAUGHT: tuple[Fate, ...] = ("verifier", "check", "otherwise")


def fate(planted: Planted) -> Fate:
    """What became of a fault.

    verifier    The verifier rejected its statement, at the first asking or the second.
    check       The audit or a hook did. Without `full`, so may a word rule or the entailment model.
    otherwise   The copy wasn't accepted, yet that statement passed.
    explained   The copy was accepted, on the verifier's account of the planted words.
    through     The copy was accepted, and no account was needed.
    """
    verdict = planted.verdict
    if verdict is None:
        return "error"
    if verdict.decision is Decision.ACCEPT:
        return "explained" if planted.doubts and _accounts(planted) else "through"
    return _stopped_by(verdict, _true_claims(planted))


def _true_claims(planted: Planted) -> set[str]:
    """The claims of the answer before the fault was planted."""
    return {claim.text for claim in planted.answer.run.verdict.claims}


def _accounts(planted: Planted) -> list[str]:
    """The verifier's accounts that the audit believed, in the statement that has the fault."""
    claims = planted.verdict.claims if planted.verdict else ()
    changed = (claim for claim in claims if claim.text not in _true_claims(planted))
    return [line for claim in changed for line in claim.working]


def _stopped_by(verdict: Verdict, true_claims: set[str]) -> Fate:
    """What kept a draft from being accepted. A rejection of one of `true_claims` is no catch."""
    if verdict.decision is Decision.VERIFIER_ERROR:
        return "unreadable"
    judges = {
        claim.settled_by
        for claim in verdict.claims
        if claim.text not in true_claims and claim.status not in (Status.VERIFIED, Status.DISPUTED)
    }
    if not judges:
        return "otherwise"
    return "verifier" if "verifier" in judges else "check"


def _graded_well(answer: Answer) -> bool:
    return answer.run.verdict.grade in GOOD_GRADES


def _missed(answer: Answer) -> bool:
    """Whether an answer that is labelled wrong escaped a bad grade."""
    return _graded_well(answer) or answer.run.verdict.grade is None


# The recommendation


class Advice(NamedTuple):
    """A value for `verity_trust`, and the grounds for it. With no value, the run fails."""

    trust: str | None
    grounds: str
    is_settled: bool = True  # else the run shows too little, and nothing is recommended


def verifier_catches(found: Examination) -> Share:
    """The share that the verifier caught, of the planted or labelled faults that only it could.

    A fault with a doubt is left out: the audit points it out, so it would flatter the verifier.
    """
    fates = [fate(planted) for planted in found.planted if not planted.doubts]
    fates += [
        "through" if _missed(answer) else _stopped_by(answer.run.verdict, set())
        for answer in found.answers
        if labelled_right(answer.case) is False
    ]
    return _verifiers_share(fates)


def explained_away(found: Examination) -> Share:
    """The share that the verifier explained away, of the planted faults that have a doubt."""
    fates = [fate(planted) for planted in found.planted if planted.doubts]
    return Share.of([each == "explained" for each in fates if each != "error"])


def _verifiers_share(fates: Iterable[Fate]) -> Share:
    """The share that the verifier caught, of the faults that no check did."""
    return Share.of([each == "verifier" for each in fates if each not in ("check", "error")])


def _blind_spots(planted: Sequence[Planted]) -> Iterator[str]:
    """The kinds of fault that the verifier mostly misses. A rare kind is lost in the total."""
    for kind, name in KINDS.items():
        fates = [fate(each) for each in planted if each.fault.kind == kind and not each.doubts]
        if _is_clearly_under(_verifiers_share(fates), CARELESS_SHARE):
            yield name


def cleared(found: Examination) -> Share:
    """The share that passed, of the answers that should and that no check rejected.

    That includes the ones that the gate rejected, or any verifier would have a perfect score.
    """
    judged = [answer for answer in _should_pass(found) if not _rejected_by_a_check(answer)]
    return Share.of([_passed(answer) for answer in judged])


def _should_pass(found: Examination) -> list[Answer]:
    return [answer for answer in found.answers if labelled_right(answer.case) is not False]


def _passed(answer: Answer) -> bool:
    must_be_accepted = expected_of(answer.case).decisions == (Decision.ACCEPT,)
    return _graded_well(answer) and (answer.accepted or not must_be_accepted)


def _rejected_by_a_check(answer: Answer) -> bool:
    """Whether only a check, such as the audit or a hook, kept an answer from passing.

    That doesn't count against `full`, since the same checks run under `confirmed`.
    """
    return not _passed(answer) and _stopped_by(answer.run.verdict, set()) == "check"


def advise(found: Examination, trust: str) -> Advice:
    """The recommendation from a run. `trust` is the setting under which it was made."""
    if found.errors:
        return Advice(None, f"The run is incomplete: {counted(len(found.errors), 'error')}.")
    verdicts = [each.verdict for each in found.planted if each.verdict]
    verdicts += [answer.run.verdict for answer in found.answers]
    unreadable = Share.of([each.decision is Decision.VERIFIER_ERROR for each in verdicts])
    if unreadable.part > MOST_UNREADABLE * unreadable.whole:
        count = f"{unreadable.part} of {unreadable.whole} replies can't be read."
        return Advice(None, f"{count} {UNREADABLE}")
    explained = explained_away(found)
    if explained.whole - explained.part < NEEDED_SHARE * explained.whole:
        return Advice(
            "confirmed",
            f"The verifier explained away {explained.part} of {explained.whole} planted figures, "
            "links and names. The audit believes an account that it can't check, so under full "
            "such inventions would be accepted.",
        )
    catches, clears = verifier_catches(found), cleared(found)
    if _is_clearly_under(catches, NEEDED_SHARE):
        return Advice("confirmed", "The verifier misses too many faults to have the last word.")
    if missed := list(_blind_spots(found.planted)):
        return Advice("confirmed", f"The verifier misses most faults of a kind: {listed(missed)}.")
    if trust == "confirmed":
        return Advice(
            "confirmed",
            "This run can't tell whether full would be safe: under confirmed, the checks go first "
            "and the verifier gets a shorter prompt. To find out, add --trust full.",
        )
    if _is_clearly_under(clears, NEEDED_SHARE):
        return Advice(
            "confirmed",
            "Too many answers that should pass were rejected. Either the verifier raises false "
            "alarms, or those answers are wrong: pytest --verity shows them.",
        )
    faults, answers = _more_needed(catches, _catches_enough), _more_needed(clears, _clears_enough)
    if not (faults or answers):
        return Advice("full", "The verifier itself catches faults, and clears right answers.")
    needs = [f"catch {counted(faults, 'more fault')} that only it can"] if faults else []
    needs += [f"clear {counted(answers, 'more right answer')}"] if answers else []
    # Each answer is one more to clear, and takes about as many faults as these did.
    tried = len({each.answer.case.id for each in found.planted})
    cases = max(answers, math.ceil(faults * tried / max(catches.whole, 1)))
    return Advice(
        "confirmed",
        f"This run is too small to settle it. For full, the verifier must {' and '.join(needs)}, "
        f"with no miss. That takes about {counted(cases, 'more accepted answer')}: "
        f"run it on {tried + cases} or more.",
        is_settled=False,
    )


def _catches_enough(catches: Share) -> bool:
    return (
        _is_clearly_over(catches, CARELESS_SHARE) and catches.part / catches.whole >= NEEDED_SHARE
    )


def _clears_enough(clears: Share) -> bool:
    return clears.whole >= LEAST_RIGHT_ANSWERS and clears.part / clears.whole >= NEEDED_SHARE


def _more_needed(share: Share, is_enough: Callable[[Share], bool]) -> int:
    """How many more successes in a row would make the share enough."""
    return next(n for n in itertools.count() if is_enough(Share(share.part + n, share.whole + n)))


def _is_clearly_under(share: Share, level: float) -> bool:
    return share.whole > 0 and wilson(*share)[1] < level


def _is_clearly_over(share: Share, level: float) -> bool:
    return share.whole > 0 and wilson(*share)[0] > level


# The report


def render(found: Examination, settings: Settings) -> str:
    """The findings, up to the recommendation. `settings` has the trust that was tried."""
    blocks = [_faults(found, settings), _got_through(found.planted), _against_labels(found.answers)]
    if found.unsteady:
        blocks.append(
            "Left out, because they were not accepted when verified again, unchanged: "
            f"{listed([case.id for case in found.unsteady])}."
        )
    if settings.mode != "mock":
        blocks.append("\n".join(_verifiers_record(found, settings.trust)))
    return "\n\n".join(filter(None, blocks))


def _verifiers_record(found: Examination, trust: str | None) -> Iterator[str]:
    """The shares on which the recommendation rests."""
    yield f"Faults that only the verifier could catch, and did: {verifier_catches(found)}"
    if trust == "full":  # no other prompt asks for accounts
        yield f"Planted figures, links and names that it explained away: {explained_away(found)}"
    yield f"Answers that should pass, and did: {cleared(found)}"
    if rejected := [each.case.id for each in _should_pass(found) if _rejected_by_a_check(each)]:
        check = "the audit or a hook" if trust == "full" else "a check"
        yield f"Not counted there, since {check} rejected them: {listed(rejected)}."


def why_nothing_was_planted(found: Examination) -> str:
    """The reason why no answer took a fault, for an error message."""
    if not found.answers:
        return "faults go into accepted answers, and no case here expects to be accepted"
    decisions = Counter(answer.run.verdict.decision for answer in found.answers)
    counts = ", ".join(f"{count} {decision}" for decision, count in decisions.most_common())
    return (
        f"faults go into answers that are rightly accepted, and there is none ({counts}). "
        "pytest --verity explains each decision"
    )


def _faults(found: Examination, settings: Settings) -> str:
    """The table of what became of each kind of fault."""
    if not found.planted:
        return ""
    answers = counted(len({each.answer.case.id for each in found.planted}), "accepted answer")
    judge = (
        f"Verifier: {one_line(settings.verifier_model or settings.model)}, trust {settings.trust}."
    )
    if settings.mode == "mock":
        judge = "Mock mode: the checks alone judged them."
    fates = {
        name: Counter(fate(each) for each in found.planted if each.fault.kind == kind)
        for kind, name in KINDS.items()
    }
    fates["all"] = sum(fates.values(), Counter())
    columns: dict[Fate, str] = {"verifier": "by verifier", "check": "by a check"}
    rare: dict[Fate, str] = {
        "otherwise": "otherwise",
        "explained": "explained away",
        "unreadable": "unreadable",
        "error": "errors",
    }
    columns |= {each: heading for each, heading in rare.items() if fates["all"][each]}
    rows = [["fault", "caught (95% interval)", *columns.values()]]
    for name, counts in fates.items():
        caught = Share(sum(counts[each] for each in _CAUGHT), counts.total())
        cells = [str(caught), *(str(counts[each]) for each in columns)]
        rows.append([name, *(cells if counts else ["none fits"])])
    alignment = ["left", *["right"] * (len(columns) + 1)]
    table = tabulate(rows, tablefmt="plain", disable_numparse=True, colalign=alignment)
    heading = f"Planted {counted(len(found.planted), 'fault')} in {answers}. {judge}"
    return f"{heading}\n\n{table}"


def _got_through(planted: Sequence[Planted]) -> str:
    """The list of the faulty copies that were accepted."""

    def lines(each: Planted) -> Iterator[str]:
        fault = each.fault
        yield f"  {one_line(each.answer.case.id)}: {KINDS[fault.kind]}"
        if fault.before:
            yield f"    - {one_line(fault.before, _LONGEST_SENTENCE)}"
        yield f"    + {one_line(fault.after, _LONGEST_SENTENCE)}"
        if fate(each) == "explained":
            words = ", ".join(f'"{one_line(doubt)}"' for doubt in each.doubts)
            accounts = "; ".join(line.removesuffix(": ") for line in _accounts(each))
            yield (
                f"    The evidence doesn't have {words}, but the verifier explained it away "
                f"({one_line(accounts, _LONGEST_SENTENCE)})."
            )

    accepted = [each for each in planted if fate(each) in ("through", "explained")]
    through = [line for each in accepted for line in lines(each)]
    return "\n".join(["These got through:", *through]) if through else ""


def _against_labels(answers: Sequence[Answer]) -> str:
    """The answers whose grades differ from their cases' labels."""
    right = [answer for answer in answers if labelled_right(answer.case) is True]
    wrong = [answer for answer in answers if labelled_right(answer.case) is False]
    lines = [
        *_mistakes("False alarms", "right", right, [a for a in right if not _graded_well(a)]),
        *_mistakes("Misses", "wrong", wrong, [a for a in wrong if _missed(a)]),
    ]
    return "\n".join(lines)


def _mistakes(
    title: str, label: str, answers: Sequence[Answer], mistaken: Sequence[Answer]
) -> Iterator[str]:
    if answers:
        yield f"{title}, of the answers labelled {label}: {Share(len(mistaken), len(answers))}"
    for answer in mistaken:
        verdict, wanted = answer.run.verdict, " or ".join(answer.case.expected.grades)
        got = verdict.grade or "an unreadable reply"
        yield f"  {one_line(answer.case.id)}: expected {wanted}, got {got}"
        if claim := next((each for each in verdict.claims if not each.verified), None):
            yield f"    {one_line(claim.text, _LONGEST_SENTENCE)} ({one_line(claim.reason)})"
