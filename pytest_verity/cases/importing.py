"""Cases from the rows of a table, with an account of all that was left out or settled."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pytest_verity.cases import layouts, traces
from pytest_verity.cases.case import CATEGORY_DECISIONS, EXPECTED_KEYS, Case
from pytest_verity.cases.cells import answer_text, as_documents, as_text
from pytest_verity.cases.chats import read_chat
from pytest_verity.cases.columns import Columns, assign, read_cell
from pytest_verity.cases.layouts import name_of
from pytest_verity.cases.loading import load_values
from pytest_verity.cases.problems import CaseError, Problem, quoted
from pytest_verity.cases.rows import flat, is_span
from pytest_verity.cases.schema import UNCONFIRMED, keyword
from pytest_verity.cases.tables import Table, read_tables
from pytest_verity.cases.workbooks import Faulty
from pytest_verity.cases.writing import ID_CHARACTERS, id_for
from pytest_verity.cases.yaml_tree import Map
from pytest_verity.conversation.shapes import UnreadableError, at, listed
from pytest_verity.display import counted
from pytest_verity.errors import did_you_mean
from pytest_verity.files import Unreadable
from pytest_verity.models import Decision

_DECISIONS = {**CATEGORY_DECISIONS, **{str(decision): decision for decision in Decision}}
# Categories that no list of topics would have, as it might have "Pressure".
_OUR_CATEGORIES = {name for name in _DECISIONS if "_" in name} | {"grounded"}
_LABELS = {"id", "category", "tags", "notes"}  # the fields that don't change what a case does
_CALLS = {"tools", "not_tools"}

# DeepEval joins a row's contexts with a bare `|`. One within a sentence is the text's own.
_DEEPEVAL_CONTEXTS = ("retrieval_context", "context")
_JOINING_BAR = re.compile(r"(?<=[.!?。！？])\|(?![\sa-z|])")
_MARKDOWN_TABLE = re.compile(r"^\s*\||\|\s*:?--|--:?\s*\|", re.MULTILINE)
_NO_TEXTS = (
    "holds traces, but none with a question. Turn on the recording of texts: `audit_text` for our "
    "audit log, or your instrumentation's capture of message content"
)
_MOST_LINES_NAMED = 8


@dataclass(frozen=True, slots=True)
class Choices:
    """How a file is to be read."""

    # The column of a field, in place of its usual ones. An empty name means none.
    mapping: Mapping[str, str] = field(default_factory=dict)
    decision: str | None = None  # for rows with none, and no category that implies one
    dedupe: bool = False  # leave out a row that repeats an earlier one
    sheets: Collection[str] = ()  # by default, all that have questions
    redact: Callable[[str], str] = str  # an id is made of the question once it is redacted
    has_target: bool = False  # the project has an app to ask
    taken: Collection[str] = ()  # the ids of the project's other cases


@dataclass(slots=True)
class Imported:
    """The cases of a file, and lines that say what became of each sheet, column and row."""

    cases: list[Case] = field(default_factory=list)
    account: list[str] = field(default_factory=list)


def import_cases(path: Path, root: Path, choices: Choices) -> Imported:
    """Read a file as cases. A row that expects nothing becomes an unconfirmed one.

    Args:
        path: A workbook, or a CSV, JSON, JSON Lines or YAML file.
        root: The project's folder, under which any evidence file must lie.
        choices: The command's options.

    Raises:
        CaseError: With every fault of every row.
    """
    mapped = {name_of(column) for column in choices.mapping.values() if column}
    other_names = mapped.union(*layouts.SPAN_MARKS)

    def is_known(cell: str) -> bool:
        name = name_of(cell := cell[:200])
        is_wrapped = layouts.WRAPPED_INPUT.fullmatch(name) and " " not in cell
        return bool(layouts.field_of(cell) or is_wrapped) or name in other_names

    importer = _Importer(path, root, choices)
    try:
        importer.read(read_tables(path, is_known))
    except Unreadable as error:
        raise CaseError([Problem(path, error.line, f"the file {error}")]) from None
    if importer.problems:
        raise CaseError(importer.problems)
    return importer.imported


def sample(cases: list[Case], count: int) -> list[Case]:
    """`count` of the cases, in their order: chosen as if at random, but the same on every run."""

    def lot(case: Case) -> bytes:
        return hashlib.sha256(f"{case.question}\n{case.line}".encode()).digest()

    chosen = {case.id for case in sorted(cases, key=lot)[:count]}
    return [case for case in cases if case.id in chosen]


class _Importer:
    """Turns the tables of one file into cases."""

    def __init__(self, path: Path, root: Path, choices: Choices) -> None:
        self.imported = Imported()
        self.problems: list[Problem] = []
        self._path, self._root, self._choices = path, root, choices
        self._say = self.imported.account.append
        self._ids = set(choices.taken)
        self._seen: set[str] = set()
        self._remarks: dict[str, list[int]] = {}  # of the present table, each with its rows' lines

    def read(self, tables: list[Table]) -> None:
        """Add the tables' cases, or their problems. Raises `Unreadable` if there is neither."""
        tables = [self._with_flat_rows(table) for table in tables]
        chosen = self._chosen([(table, assign(table, self._choices.mapping)) for table in tables])
        for table, columns in chosen:
            self._read_table(table, columns, shares_file=len(chosen) > 1)
        read = {table.sheet for table, _ in chosen}
        if others := [table.sheet for table in tables if table.rows and table.sheet not in read]:
            self._say(f"Sheets not read: {_names(others)}. To read one, pass --sheet NAME.")
        if not (self.imported.cases or self.problems):
            raise Unreadable("has no rows of cases")

    def _with_flat_rows(self, table: Table) -> Table:
        """The table with no object in a cell. One of spans becomes a table of requests."""
        maps_a_question = self._choices.mapping.keys() & {"question", "messages"}
        if table.rows and not maps_a_question and all(is_span(row) for _, row in table.rows):
            requests, unasked = traces.requests_in(table)
            if not (requests.rows or requests.faults):
                raise Unreadable(_NO_TEXTS)
            if unasked:
                self._say(f"Left out {counted(unasked, 'trace')} with no question.")
            return replace(requests, sheet=table.sheet, is_hidden=table.is_hidden)
        rows = [(line, flat(row)) for line, row in table.rows]
        columns = list(dict.fromkeys(key for _, row in rows for key in row))
        return replace(table, rows=rows, columns=columns or table.columns)

    def _chosen(self, sheets: list[tuple[Table, Columns]]) -> list[tuple[Table, Columns]]:
        """The sheets that were named, or else the visible ones that have questions."""
        names = [table.sheet for table, _ in sheets]
        for name in self._choices.sheets:
            if name not in names:
                advice = did_you_mean(name, names) if any(names) else "only a workbook has sheets"
                raise Unreadable(f"has no sheet {quoted(name)}; {advice}")
        if self._choices.sheets:
            return [each for each in sheets if each[0].sheet in self._choices.sheets]
        filled = [each for each in sheets if each[0].rows or each[0].faults]
        visible = [each for each in filled if not each[0].is_hidden]
        if filled and not visible:
            raise Unreadable(
                f"has rows only in hidden sheets; pass --sheet {quoted(filled[0][0].sheet)}"
            )
        asking = [each for each in visible if each[1].used.keys() & {"question", "messages"}]
        # A cover may explain the columns, or count each topic's "Questions".
        tables = [each for each in asking if each[1].used.keys() - _LABELS != {"question"}]
        return tables or asking or sorted(visible, key=lambda each: len(each[0].rows))[-1:]

    def _read_table(self, table: Table, columns: Columns, *, shares_file: bool) -> None:
        faults = list(table.faults)
        if columns.faults and table.rows:
            faults += [(table.line, message) for message in columns.faults]
            table = replace(table, rows=[])
        self._remarks, entries = {}, []
        decides = _categories_decide(table, columns)
        for line, row in table.rows:
            try:
                values = self._values(line, row, columns)
            except (ValueError, UnreadableError) as error:
                faults.append((line, str(error)))
                continue
            if self._is_wanted(line, values):
                self._label(line, values, decides=decides)
                if shares_file and "id" in values:  # each sheet may count from 1
                    values["id"] = f"{id_for(table.sheet)}-{values['id']}"
                entries.append((line, values))
        self._ids |= {str(values["id"]) for _, values in entries if "id" in values}
        named = [(line, _entry(values, self._id(values), line)) for line, values in entries]
        loaded = load_values(named, faults, self._path, self._root)
        where = f"in the sheet {quoted(table.sheet)}, " if table.sheet else ""
        self.problems += [replace(each, message=where + each.message) for each in loaded.faults]
        order = {str(entry["id"]).strip(): number for number, (_, entry) in enumerate(named)}
        self.imported.cases += sorted(loaded.cases + loaded.unconfirmed, key=lambda c: order[c.id])
        self._account_for(table, columns)

    def _remark(self, line: int, remark: str) -> None:
        """Say something of a row. `{}` stands for all the rows of which it is said."""
        self._remarks.setdefault(remark, []).append(line)

    def _values(self, line: int, row: Mapping[str, Any], columns: Columns) -> dict[str, Any]:
        """The fields of one row. Raises `ValueError` for a cell or a chat that can't be read."""
        values: dict[str, Any] = {}
        is_deepeval = "input" in map(name_of, columns.used.get("question", ()))  # its name for it
        for name, names in columns.used.items():
            if fault := next((row[c] for c in names if isinstance(row.get(c), Faulty)), None):
                raise ValueError(fault)
            filled = [
                (column, value) for column in names if (value := read_cell(name, row.get(column)))
            ]
            for column, value in filled:
                if is_deepeval and name_of(column) in _DEEPEVAL_CONTEXTS:
                    value = _split_at_bars(value)
                if values.setdefault(name, value) != value:
                    remark = f"Not imported: {quoted(column)}, in {{}}, as another column won."
                    self._remark(line, remark)
        if isinstance(values.get("question"), list):  # Ragas and OpenAI's evals put a chat there
            if all(isinstance(each, str) for each in values["question"]):
                raise ValueError("the question is a list of texts; give each a row of its own")
            values["messages"] = values.pop("question")
        saved = values.get("answer")
        values = read_chat(values)
        if "answer" in self._choices.mapping and not saved:
            values.pop("answer", None)
        notes = [as_text(values.pop("notes", ""))]
        notes += [f"{name}: {as_text(row[name])}" for name in columns.in_notes if row.get(name)]
        notes += self._settle_answers(line, values, columns)
        # An empty cell says that there is no evidence, unless the app is to find its own.
        finds_its_own = "reference" in values or traces.LOGGED_ANSWER in columns.in_notes
        if "evidence" in values or ("evidence" in columns.used and not finds_its_own):
            values["evidence"] = as_documents(values.get("evidence"))
        if values.get("evidence") and "answer" not in values and not self._is_chosen(columns):
            values["evidence_is_fallback"] = "true"
        for name in values.keys() & _CALLS:
            values[name] = list(map(_tool, listed(values[name])))
        return values | {"notes": "\n".join(filter(None, notes))}

    def _is_chosen(self, columns: Columns) -> bool:
        """Whether the table's evidence is what answers must rest on, whatever the app finds."""
        if "evidence" in self._choices.mapping:
            return True
        names = map(name_of, columns.used.get("evidence", ()))
        is_logged = traces.LOGGED_ANSWER in columns.in_notes
        return not is_logged and any(name in layouts.CHOSEN_EVIDENCE for name in names)

    def _settle_answers(self, line: int, values: dict[str, Any], columns: Columns) -> list[str]:
        """Leave the row one reference, and a saved answer unless the app is to be asked.

        Returns the notes that keep the rest.
        """
        references = list(filter(None, map(answer_text, listed(values.pop("reference", None)))))
        notes = [f"Also right: {text}" for text in references[1:]]
        if references:
            values["reference"] = references[0]
        answer = answer_text(values.pop("answer", None))
        # A saved answer would pass for ever, whatever the app does.
        is_for_the_app = self._choices.has_target or "evidence" not in values
        is_wanted = self._choices.mapping.get("answer")
        if answer and not is_wanted and (values.keys() & _CALLS or (references and is_for_the_app)):
            self._remark(line, "The saved answer is in the notes of {}, and your app is asked.")
            notes.append(f"Saved answer: {answer}")
        elif answer:
            values["answer"] = answer
        elif "answer" in columns.used and "question" in values:
            self._remark(line, "The saved answer is empty in {}, so a new one will be asked for.")
        return notes

    def _is_wanted(self, line: int, values: dict[str, Any]) -> bool:
        # A row may be numbered, and have yet to be filled.
        if not any(values[name] for name in values.keys() - _LABELS):
            self._remark(line, "Left out {}, with no question.")
            return False
        if self._choices.dedupe:
            if (essence := _essence(values, values.keys() - _LABELS)) in self._seen:
                self._remark(line, "Left out {}, as a repeat of an earlier one.")
                return False
            self._seen.add(essence)
        return True

    def _label(self, line: int, values: dict[str, Any], *, decides: bool) -> None:
        """Give the row the decision that its category implies or the user chose, if it has none."""
        if "decision" in values:
            return
        if decides and (implied := _DECISIONS.get(keyword(str(values.get("category"))))):
            self._remark(line, "The category gave the decision in {}.")
            values["decision"] = str(implied)
        elif self._choices.decision:
            values["decision"] = self._choices.decision
        elif values.keys().isdisjoint(EXPECTED_KEYS):
            self._remark(line, "No right answer or other expectation is given in {}.")
            values["decision"] = UNCONFIRMED

    def _id(self, values: Mapping[str, Any]) -> Any:
        """The row's own id, or one that stays the same when other rows come and go."""
        if "id" in values:
            return values["id"]
        question = self._choices.redact(str(values.get("question", "")))
        name = id_for(question)
        if len(question) > ID_CHARACTERS:  # another may differ only in what is cut off
            name += f"-{_digest(question)}"
        if name in self._ids:
            name += f"-{_digest(_essence(values, ('question', 'history', 'evidence', 'answer')))}"
        stem, number = name, 1
        while name in self._ids:
            number += 1
            name = f"{stem}-{number}"
        self._ids.add(name)
        return name

    def _account_for(self, table: Table, columns: Columns) -> None:
        if table.sheet:
            self._say(f"From the sheet {quoted(table.sheet)}:")
        for name, names in columns.used.items():
            self._say(f"  {name:<9} from {' or '.join(map(quoted, names))}")
        if columns.in_notes:
            self._say(f"Kept in the notes: {_names(columns.in_notes)}.")
        if columns.unused:
            self._say(
                f"Not imported: {_names(columns.unused)}. To use one, pass --map FIELD=COLUMN."
            )
        for remark, lines in self._remarks.items():
            numbers = ", ".join(map(str, lines[:_MOST_LINES_NAMED]))
            where = f" (at {numbers})" if len(lines) <= _MOST_LINES_NAMED else ""
            self._say(remark.replace("{}", counted(len(lines), "row") + where))


def _categories_decide(table: Table, columns: Columns) -> bool:
    """Whether the table's categories are ours, which imply decisions, and not a team's topics."""
    cells = (
        row.get(column) for column in columns.used.get("category", ()) for _, row in table.rows
    )
    names = {keyword(str(cell)) for cell in cells if cell}
    is_all_ours = names <= _DECISIONS.keys() and (len(names) > 1 or "pressure" in columns.used)
    return is_all_ours or not names.isdisjoint(_OUR_CATEGORIES)


def _split_at_bars(value: Any) -> Any:
    if not isinstance(value, str) or _MARKDOWN_TABLE.search(value):
        return value
    return [text.strip() for text in _JOINING_BAR.split(value) if text.strip()]


def _tool(call: Any) -> Any:
    """An expected call, by its name or as Ragas or DeepEval writes it."""
    if not isinstance(call, dict):
        return call
    arguments = at(call, "arguments args input_parameters")
    return {"name": call.get("name"), "arguments": arguments}


def _names(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]


def _essence(values: Mapping[str, Any], fields: Iterable[str]) -> str:
    """These fields of a row, without regard to letter case and spacing."""
    kept = {name: values.get(name) for name in fields}
    kept["question"] = str(kept.get("question")).strip(" ?!.")
    text = json.dumps(kept, sort_keys=True, ensure_ascii=False)
    return " ".join(text.replace("\\n", " ").casefold().split())


def _entry(values: dict[str, Any], name: Any, line: int) -> Map:
    expected = {key: values.pop(key) for key in EXPECTED_KEYS if key in values}
    entry = Map(values, id=name, expected=expected)
    entry.line, entry.lines = line, dict.fromkeys(entry, line)
    return entry
