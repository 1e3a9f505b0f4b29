"""`verity import`: a case file from a spreadsheet, a data set or chat logs."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pytest_verity import limits
from pytest_verity.cases.case import Case
from pytest_verity.cases.importing import COLUMNS, Imported, import_cases, sample
from pytest_verity.cases.problems import quoted
from pytest_verity.cases.schema import keyword
from pytest_verity.cases.writing import case_file, to_yaml
from pytest_verity.cli import positive, project
from pytest_verity.display import counted
from pytest_verity.errors import VerityError
from pytest_verity.files import write_atomically
from pytest_verity.models import Decision, Document, Turn
from pytest_verity.pipeline.flow import with_document_texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, help="a CSV, TSV, JSON Lines, JSON or YAML file")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("cases"),
        metavar="PATH",
        help="a .yaml file, a folder, or - to print (default: cases/)",
    )
    parser.add_argument(
        "--map",
        action="append",
        default=[],
        type=_mapping,
        metavar="FIELD=COLUMN",
        help=f"read a field from this column, or with FIELD= from none: {', '.join(COLUMNS)}",
    )
    parser.add_argument(
        "--decision",
        type=keyword,
        choices=[str(decision) for decision in Decision],
        metavar="DECISION",
        help="for rows with no decision, and no category that implies one (default: unconfirmed)",
    )
    parser.add_argument(
        "--sample", type=positive, metavar="N", help="keep N rows, the same ones on every run"
    )
    parser.add_argument("--dedupe", action="store_true", help="leave out rows that repeat another")
    parser.add_argument("--force", action="store_true", help="replace the output if it exists")


def _mapping(text: str) -> tuple[str, str]:
    name, equals, column = text.partition("=")
    name = keyword(name).removeprefix("expected.")
    if not equals or name not in COLUMNS:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not FIELD=COLUMN; the fields are {', '.join(COLUMNS)}"
        )
    return name, column.strip()


def run(arguments: argparse.Namespace) -> int:
    source: Path = arguments.source
    imported = import_cases(
        source.absolute(),
        Path.cwd(),
        dict(arguments.map),
        arguments.decision,
        dedupe=arguments.dedupe,
    )
    cases = sample(imported.cases, arguments.sample) if arguments.sample else imported.cases
    redact = project.hooks_for(arguments.output).redact
    text = to_yaml([_redacted(case, number, redact) for number, case in enumerate(cases, 1)])
    if len(text.encode()) > limits.FILE_BYTES:
        raise VerityError(
            f"the cases would pass the limit of {limits.FILE_BYTES:,} bytes a file; use --sample"
        )
    if str(arguments.output) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
        print(_account(imported, cases, "FILE"), file=sys.stderr)
        return 0
    output = case_file(arguments.output, source.stem)
    if output.exists() and output.samefile(source):
        raise VerityError(f"{output} is the file being imported; choose another --output")
    if (output.exists() or output.is_symlink()) and not arguments.force:
        raise VerityError(f"{output} already exists; choose another --output, or pass --force")
    write_atomically(output, text)
    print(f"Wrote {counted(len(cases), 'case')} to {output}.")
    print(_account(imported, cases, str(output)))
    return 0


def _redacted(case: Case, number: int, redact: Callable[[str], str]) -> Case:
    """The case with each text that a row can give redacted, since its file gets committed."""

    def each(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(redact, texts))

    expected = case.expected
    return replace(
        case,
        id=case.id if redact(case.id) == case.id else f"redacted-{number}",
        category=case.category and redact(case.category),
        question=redact(case.question),
        documents=case.documents and _redacted_documents(case.documents, redact),
        history=tuple(Turn(turn.role, redact(turn.content)) for turn in case.history),
        asker=case.asker and redact(case.asker),
        answer=case.answer and redact(case.answer),
        tags=each(case.tags),
        notes=case.notes and redact(case.notes),
        expected=replace(
            expected,
            contains=each(expected.contains),
            excludes=each(expected.excludes),
            retrieved=each(expected.retrieved),
            says=each(expected.says),
        ),
    )


def _redacted_documents(
    documents: tuple[Document, ...], redact: Callable[[str], str]
) -> tuple[Document, ...]:
    by_id: dict[str, Document] = {}
    for position, document in enumerate(documents, 1):
        name = redact(document.id)
        while name in by_id:  # two ids may get the same placeholder
            name += f"-{position}"
        by_id[name] = replace(with_document_texts(document, redact), id=name)
    return tuple(by_id.values())


def _account(imported: Imported, written: list[Case], output: str) -> str:
    """What became of each column and row, so that none is lost in silence."""
    lines = [
        f"  {name:<9} from {' or '.join(map(quoted, columns))}"
        for name, columns in imported.used.items()
    ]
    if imported.in_notes:
        lines.append(f"Kept in the notes: {', '.join(map(quoted, imported.in_notes))}.")
    for column, rows in imported.passed_over.items():
        where = f"in {counted(rows, 'row')} where an earlier column of its field has a value"
        lines.append(f"Not imported: {quoted(column)}, {where}.")
    if imported.unused:
        names = ", ".join(map(quoted, imported.unused))
        lines.append(f"Not imported: {names}. To use one, pass --map FIELD=COLUMN.")
    if imported.duplicates:
        lines.append(f"Left out {counted(imported.duplicates, 'duplicate')}.")
    if len(written) < len(imported.cases):
        lines.append(f"This is a sample of {counted(len(imported.cases), 'row')}.")
    if all(case.documents is None for case in written):
        lines.append("No column holds evidence, so your own app (verity_target) must retrieve it.")
    if unlabelled := sum(not case.confirmed for case in written):
        lines.append(
            f"No decision yet for {counted(unlabelled, 'case')}, which the gate refuses until "
            f"there is one. Next: verity review {output}"
        )
    return "\n".join(lines)
