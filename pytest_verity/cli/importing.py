"""`verity import`: a case file from a spreadsheet or a data set."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from pytest_verity import limits
from pytest_verity.cases import SUFFIXES
from pytest_verity.cases.case import quoted
from pytest_verity.cases.importing import COLUMNS, Imported, import_cases
from pytest_verity.cases.schema import keyword
from pytest_verity.cases.writing import to_yaml
from pytest_verity.errors import VerityError
from pytest_verity.files import write_atomically
from pytest_verity.models import Decision


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, help="a CSV, TSV, JSON Lines or JSON file")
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
        help="for rows that have no decision, and no category that implies one",
    )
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
    imported = import_cases(source.absolute(), Path.cwd(), dict(arguments.map), arguments.decision)
    text = to_yaml(imported.cases)
    if len(text.encode()) > limits.FILE_BYTES:
        raise VerityError(
            f"the cases would pass the limit of {limits.FILE_BYTES:,} bytes a file; split {source}"
        )
    output: Path = arguments.output
    if str(output) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(text.encode())
        print(_sources(imported), file=sys.stderr)
        return 0
    if output.suffix.lower() not in SUFFIXES:
        output /= f"{source.stem}.yaml"
    if (output.exists() or output.is_symlink()) and not arguments.force:
        raise VerityError(f"{output} already exists; choose another --output, or pass --force")
    write_atomically(output, text)
    count = len(imported.cases)
    print(f"Wrote {count} case{'s' * (count != 1)} to {output}.", _sources(imported), sep="\n")
    return 0


def _sources(imported: Imported) -> str:
    lines = [
        f"  {name:<9} from {' or '.join(map(quoted, columns))}"
        for name, columns in imported.used.items()
    ]
    if imported.unused:
        names = ", ".join(map(quoted, imported.unused))
        lines.append(f"Not imported: {names}. To use one, pass --map FIELD=COLUMN.")
    if "evidence" not in imported.used:
        lines.append("No column holds evidence, so your own app (verity_target) must retrieve it.")
    return "\n".join(lines)
