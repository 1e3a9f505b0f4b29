"""`verity import`: a case file from a spreadsheet, a data set or chat logs."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from pytest_verity import limits
from pytest_verity.cases.case import Case
from pytest_verity.cases.importing import COLUMNS, Imported, import_cases, sample
from pytest_verity.cases.problems import quoted
from pytest_verity.cases.schema import keyword
from pytest_verity.cases.writing import case_file, to_yaml
from pytest_verity.cli import positive
from pytest_verity.display import counted
from pytest_verity.errors import VerityError
from pytest_verity.files import write_atomically
from pytest_verity.models import Decision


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
    text = to_yaml(cases)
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
