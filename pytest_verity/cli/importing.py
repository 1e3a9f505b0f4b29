"""`verity import`: a case file from a spreadsheet, a data set, chat logs or traces."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from pytest_verity import limits
from pytest_verity.cases.case import Case
from pytest_verity.cases.importing import Choices, Imported, import_cases, sample
from pytest_verity.cases.layouts import COLUMNS
from pytest_verity.cases.loading import SUFFIXES, load_files
from pytest_verity.cases.schema import keyword
from pytest_verity.cases.writing import case_file, to_yaml
from pytest_verity.cli import positive, project
from pytest_verity.display import counted
from pytest_verity.errors import VerityError
from pytest_verity.files import write_atomically
from pytest_verity.models import Decision, Document, ToolCall, Turn
from pytest_verity.pipeline.flow import with_document_texts, with_texts


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "source", type=Path, help="an .xlsx, CSV, TSV, JSON Lines, JSON or YAML file"
    )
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
        "--sheet",
        action="append",
        default=[],
        metavar="NAME",
        help="read this sheet of a workbook; repeat it (default: each that has questions)",
    )
    parser.add_argument(
        "--decision",
        type=keyword,
        choices=[str(decision) for decision in Decision],
        metavar="DECISION",
        help="for rows with no decision, and no category that implies one",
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
    is_printed = str(arguments.output) == "-"
    output = arguments.output if is_printed else case_file(arguments.output, source.stem)
    hooks, options = project.hooks_and_options(arguments.output)
    choices = Choices(
        mapping=dict(arguments.map),
        decision=arguments.decision,
        dedupe=arguments.dedupe,
        sheets=arguments.sheet,
        redact=hooks.redact,
        has_target=options.app.target is not None,
        taken=() if is_printed else _ids_beside(output, source),
    )
    imported = import_cases(source.absolute(), Path.cwd(), choices)
    cases = sample(imported.cases, arguments.sample) if arguments.sample else imported.cases
    text = to_yaml([_redacted(case, number, hooks.redact) for number, case in enumerate(cases, 1)])
    if len(text.encode()) > limits.FILE_BYTES:
        raise VerityError(
            f"the cases would pass the limit of {limits.FILE_BYTES:,} bytes a file; use --sample"
        )
    if is_printed:
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
        print(_account(imported, cases), file=sys.stderr)
        return 0
    if output.exists() and output.samefile(source):
        raise VerityError(f"{output} is the file being imported; choose another --output")
    if (output.exists() or output.is_symlink()) and not arguments.force:
        raise VerityError(
            f"{output} already exists; choose another --output, or pass --force to replace it "
            "and any edits in it"
        )
    write_atomically(output, text)
    print(f"Wrote {counted(len(cases), 'case')} to {output}.")
    print(_account(imported, cases))
    print(_next_step(cases, output, has_baseline=options.baseline.exists()))
    return 0


def _ids_beside(output: Path, source: Path) -> set[str]:
    """The ids in the other case files of the output's folder, which may ask the same questions."""
    own = (output.resolve(), source.resolve())
    others = [
        path
        for path in output.parent.glob("*")
        if path.suffix.lower() in SUFFIXES and path.resolve() not in own
    ]
    loaded = load_files(others, Path.cwd())
    return {case.id for file in loaded for case in (*file.cases, *file.unconfirmed)}


def _redacted(case: Case, number: int, redact: Callable[[str], str]) -> Case:
    """The case with each text that a row can give redacted, since its file gets committed."""

    def each(texts: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(redact, texts))

    def calls(given: tuple[ToolCall, ...]) -> tuple[ToolCall, ...]:
        return tuple(ToolCall(e.name, with_texts(dict(e.arguments), redact)) for e in given)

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
            reference=expected.reference and redact(expected.reference),
            criteria=each(expected.criteria),
            tools=calls(expected.tools),
            not_tools=calls(expected.not_tools),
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


def _account(imported: Imported, written: list[Case]) -> str:
    """What became of each column and row, so that none is lost in silence."""
    lines = list(imported.account)
    if len(written) < len(imported.cases):
        lines.append(f"This is a sample of {counted(len(imported.cases), 'row')}.")
    if saved := sum(case.answer is not None for case in written):
        lines.append(
            f"No app is called for {counted(saved, 'case')} with a saved answer, which is verified "
            "as it is. To ask your app, pass --map answer=. If those are the right answers, pass "
            "--map reference=COLUMN."
        )
    if all(case.documents is None for case in written):
        lines.append("No column holds evidence, so your own app (verity_target) must retrieve it.")
    return "\n".join(lines)


def _next_step(written: list[Case], output: Path, *, has_baseline: bool) -> str:
    if unlabelled := sum(not case.confirmed for case in written):
        return (
            f"Nothing says what is right for {counted(unlabelled, 'case')}, which the gate refuses "
            f"until something does. Next: verity review {shlex.quote(str(output))}"
        )
    # To update a baseline unseen would accept any regression of the other cases.
    flags = "--verity-record" if has_baseline else "--verity-record --verity-update-baseline"
    return f"Next: pytest {flags} {shlex.quote(f'{output.parent.as_posix()}/')}"
