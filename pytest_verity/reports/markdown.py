"""The summary as Markdown, for `--verity-markdown` and GitHub's job summary.

A reviewer reads it from the top, so it gives what got worse, then what changed, then the tables.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from pytest_verity.display import counted, listed, one_line
from pytest_verity.display import escape_markdown as escape
from pytest_verity.explaining import nested_item, source
from pytest_verity.gate.report import Report, ReportedCase
from pytest_verity.gate.tools import call_text, calls_text
from pytest_verity.models import Span
from pytest_verity.reports import changes, contents, tables
from pytest_verity.reports.changes import AnswerChange
from pytest_verity.reports.headline import headline
from pytest_verity.reports.tables import Rows

# GitHub drops a job summary of more than 1 MB. These limits, in bytes, add up to less: there are
# two long sections, and nine short lists and tables that a project can fill.
_LONG_SECTION = 250_000
_SHORT_SECTION = 50_000

_MOST_ROWS = 100
_MOST_CASES = 50  # that are explained in full
_MOST_NAMED = 200  # of those that are left over
_MOST_ITEMS = 5  # of one kind in one case, such as its claims
_LONGEST_TEXT = 400
_LONGEST_ANSWER = 1_000


def render(report: Report) -> str:
    """The whole summary."""
    gate = report["gate"]
    sentence, caveats = headline(report)
    about = f"{contents.breakdown(report)}. Model: {report['model']} ({report['mode']})."
    blocks = [
        f"## Verity gate {'passed' if gate['passed'] else 'failed'}",
        f"**{escape(sentence)}** {escape(caveats)}".rstrip(),
        escape(about, _LONGEST_TEXT),
        escape(contents.meaning(report)) if gate["passed"] else "",
        _bullets(gate["reasons"]),
        escape(gate["advice"] or "", _LONGEST_ANSWER),
        *_worse(report),
        table("Errors", _errors(report)),
        *_changed(report),
        *_fixed(report),
        table(
            "Samples", [["case", "samples", "a failing one"], *map(list, contents.sampled(report))]
        ),
    ]
    if report["notes"]:
        blocks += ["### Notes", _bullets(report["notes"])]
    if report["cases"]:
        blocks += [
            *(metrics_table(*group) for group in tables.metrics(report).items()),
            escape(tables.metrics_key(report)),
            table("Categories", tables.categories(report), numbers=True),
            table("Decisions", tables.confusion(report), numbers=True),
        ]
    return "\n\n".join(block for block in blocks if block) + "\n"


def metrics_table(title: str, rows: Rows) -> str:
    """A titled table whose rows begin with a metric's label and its name."""
    return table(title, rows, numbers=True, words=2)


def table(title: str, rows: Rows, *, numbers: bool = False, words: int = 1) -> str:
    """A titled table whose first row is its heading, or nothing if it has no other.

    With `numbers`, all but the first `words` columns are aligned to the right.
    """
    if len(rows) < 2:
        return ""
    heading, *body = (_row(escape(cell, _LONGEST_TEXT) for cell in row) for row in rows)
    rule = "|" + "---|" * words + ("--:|" if numbers else "---|") * (len(rows[0]) - words)
    shown = _fitting(body[:_MOST_ROWS], _SHORT_SECTION)
    lines = [f"### {title}", "", heading, rule, *shown]
    if len(shown) < len(body):
        lines += ["", f"And {len(body) - len(shown):,} more."]
    return "\n".join(lines)


def changes_table(
    found: Sequence[AnswerChange], before: str, after: str, room: int = _LONG_SECTION
) -> str:
    """A table of old and new answers, headed `before` and `after`, that fits in `room` bytes."""
    rows = (_row([escape(each.id, _LONGEST_TEXT), *_sides(each)]) for each in found)
    shown = _fitting(rows, room)
    lines = [_row(["case", escape(before), escape(after)]), "|---|---|---|", *shown]
    if rest := [each.id for each in found[len(shown) :]]:
        lines += ["", _left_over(rest)]
    return "\n".join(lines)


def _worse(report: Report) -> Iterator[str]:
    cases = [case for case in report["cases"] if _got_worse(case)]
    if not cases:
        return
    cases.sort(key=lambda case: case["change"] != "regressed")
    yield "### What got worse" if report["run"]["compared"] else "### What failed"
    shown = _fitting(map(_explained, cases[:_MOST_CASES]), _LONG_SECTION)
    yield from shown
    if rest := [case["id"] for case in cases[len(shown) :]]:
        yield _left_over(rest)


def _got_worse(case: ReportedCase) -> bool:
    # A regression that was just accepted is no failure, and a fix can be one (strict xfail).
    if case["change"] in ("regressed", "fixed"):
        return bool(case["change"] == "regressed")
    return bool(case["outcome"] == "failed")


def _explained(case: ReportedCase) -> str:
    """One case: what it missed, the claims at fault with their evidence, and its draft."""
    result = contents.result(case)
    old = case["baseline"] or case["edited"]
    if old and contents.result(old) != result:
        result = f"{contents.result(old)} → {result}"
    place = f"{case['path']}:{case['line']}"
    if case["change"] == "new":
        place += ", an edited case" if case["edited"] else ", a new case"
    facts = [
        *(_fact("Failed", problem) for problem in contents.problems(case)[:_MOST_ITEMS]),
        *_conversation(case),
        *_findings(case),
        *_retrieved(case),
    ]
    if case["expected"]["reference"]:
        facts.append(_fact("Reference", case["expected"]["reference"]))
    if case["tools"] is not None:
        facts.append(_fact("Called", calls_text(case["tools"]), _LONGEST_ANSWER))
    change = changes.since_baseline(case)
    if change is None and case["draft"]:
        facts.append(_fact("Draft", case["draft"], _LONGEST_ANSWER))
    blocks = [
        f"#### {escape(case['id'], _LONGEST_TEXT)}: {escape(result)}",
        escape(place, _LONGEST_TEXT),
        "\n".join(facts),
    ]
    if change:
        blocks.append("\n".join(["| before | now |", "|---|---|", _row(_sides(change))]))
    return "\n\n".join(blocks)


def _fact(label: str, text: str, limit: int = _LONGEST_TEXT) -> str:
    return f"- **{label}:** {escape(text, limit)}"


def _conversation(case: ReportedCase) -> Iterator[str]:
    if case["asker"]:
        yield _fact("Asker", case["asker"])
    for turn in case["history"][-_MOST_ITEMS:]:
        yield _fact(f"Earlier, the {escape(turn['role'])}", turn["content"])
    if case["question"]:
        yield _fact("Question", case["question"])


def _findings(case: ReportedCase) -> Iterator[str]:
    """The unverified claims, the conflicts and the unanswered parts."""
    ids = [document["id"] for document in case["documents"]]
    unverified = contents.unverified(case, limit=_LONGEST_TEXT, most=_MOST_ITEMS)
    for claim in unverified[:_MOST_ITEMS]:
        yield from claim.as_markdown()
    if len(unverified) > _MOST_ITEMS:
        yield f"- And {counted(len(unverified) - _MOST_ITEMS, 'more unverified claim')}."
    for conflict in case["conflicts"][:_MOST_ITEMS]:
        yield _fact("Conflict", conflict["reason"])
        for side in ("first", "second"):
            yield nested_item(f"From {source(Span(**conflict[side]), ids, _LONGEST_TEXT)}")
    if case["decision"] != "contradiction":  # of which an unanswered part is only a consequence
        unanswered = [part for part in case["parts"] if not part["answered"]]
        for part in unanswered[:_MOST_ITEMS]:
            yield _fact("Unanswered", f"{part['text']} ({part['reason']})")


def _retrieved(case: ReportedCase) -> Iterator[str]:
    if case["retrieved"] is None:
        return
    yield _fact("Retrieved", changes.documents(case["retrieved"]))
    names = contents.document_names([document["id"] for document in case["documents"]])
    for name, document in zip(names, case["documents"][:_MOST_ITEMS], strict=False):
        passage = contents.excerpt(document["text"], case["question"], _LONGEST_TEXT // 2)
        yield nested_item(f'{one_line(name, _LONGEST_TEXT)}: "{passage}"')


def _errors(report: Report) -> Rows:
    rows = [
        [case["id"], f"{case['path']}:{case['line']}", _both_ends(case["error"] or "")]
        for case in report["cases"]
        if case["outcome"] == "error"
    ]
    return [["case", "where", "error"], *rows]


def _both_ends(error: str) -> str:
    """An error cut to fit a cell. Its end is kept, since that is where a traceback says why."""
    text, half = one_line(error), (_LONGEST_TEXT - len(" ... ")) // 2
    return text if len(text) <= _LONGEST_TEXT else f"{text[:half]} ... {text[-half:]}"


def _changed(report: Report) -> Iterator[str]:
    ids = set(report["changed"])
    if found := changes.among(case for case in report["cases"] if case["id"] in ids):
        yield "### What changed"
        yield (
            f"{counted(len(found), 'answer')} changed since the baseline, with no better or worse "
            "a result. Whatever the cases don't ask for, such as tone, is for you to review."
        )
        yield changes_table(found, "before", "now")


def _fixed(report: Report) -> Iterator[str]:
    cases = [case for case in report["cases"] if case["change"] == "fixed"]
    rows = [[case["id"], contents.change(case)] for case in cases]
    yield table("Fixed cases", [["case", "change"], *rows])
    if found := changes.among(cases):
        yield changes_table(found, "before", "now", _SHORT_SECTION)


def _sides(change: AnswerChange) -> list[str]:
    """Two table cells: the old answer with deletions marked, and the new one with insertions."""
    stretches = change.stretches()
    old = new = ""
    for stretch in changes.abridged(stretches, _LONGEST_ANSWER):
        # Tags, since ~~ and ** don't work beside punctuation, or in text that has no spaces.
        old += changes.marked(stretch.old, "<del>{}</del>" if stretch.changed else "{}", escape)
        new += changes.marked(stretch.new, "<ins>{}</ins>" if stretch.changed else "{}", escape)
    if remark := change.remark(stretches):
        old = f"*{remark}*"
    retrieved = [
        ids and list(dict.fromkeys(ids))
        for ids in (change.retrieved_before, change.retrieved_after)
    ]
    called = [
        None if calls is None else list(map(call_text, calls))
        for calls in (change.tools_before, change.tools_after)
    ]
    for label, (before, after) in (("Retrieved", retrieved), ("Called", called)):
        old = _with_list(old, label, before, after, "del")
        new = _with_list(new, label, after, before, "ins")
    return [old, new]


def _with_list(
    cell: str, label: str, items: Sequence[str] | None, others: Sequence[str] | None, tag: str
) -> str:
    """A cell with documents or calls below it. Those that the other side lacks are tagged."""
    if items is None:
        return cell.strip()
    names = []
    for item in items[: changes.MOST_DOCUMENTS]:
        name = escape(item, _LONGEST_TEXT)
        names.append(name if others is None or item in others else f"<{tag}>{name}</{tag}>")
    if len(names) < len(items):
        names.append(f"and {len(items) - len(names):,} more")
    return f"{cell.strip()}<br>*{label}:* {', '.join(names) or 'nothing'}"


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _bullets(texts: Iterable[str]) -> str:
    items = (f"- {escape(text, _LONGEST_ANSWER)}" for text in texts)
    return "\n".join(_fitting(items, _SHORT_SECTION))


def _left_over(ids: Sequence[str]) -> str:
    names = escape(listed(ids, _MOST_NAMED), _SHORT_SECTION // 10)
    return f"And {len(ids):,} more, which `--verity-html` shows in full: {names}"


def _fitting(blocks: Iterable[str], room: int) -> list[str]:
    """As many of the blocks, from the first, as fit in `room` bytes."""
    kept = []
    for block in blocks:
        room -= len(block.encode()) + len("\n\n")
        if room < 0:
            break
        kept.append(block)
    return kept
