"""The `verity` command. Each subcommand is a module with `add_arguments` and `run`."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from pytest_verity.errors import SettingsError, VerityError

# name: its module, and what it does
COMMANDS = {
    "init": ("init", "Write a starter suite that passes with no model."),
    "generate": ("generate", "Propose cases from your documents, with a model."),
    "import": ("importing", "Turn a spreadsheet, a data set, logs or traces into a case file."),
    "review": ("review", "Confirm, change or drop unconfirmed cases, one key each."),
    "schema": ("schema", "Print the JSON Schema of a case file, for editors."),
    "ask": ("ask", "Answer one question from evidence files, and show the verdict."),
    "doctor": ("doctor", "Plant faults in your answers, and see whether the gate notices."),
    "compare": ("compare", "Set two --verity-json reports side by side."),
    "merge": ("merge", "Gate the JSON reports of several CI shards as one run."),
    "study": ("study", "Measure what verification buys, against two plain prompts."),
}


def positive(text: str) -> int:
    """An argument that counts something."""
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 1 or more")
    return int(text)


def build_parser(command: str | None) -> argparse.ArgumentParser:
    """The parser, with the arguments of `command` alone, so that only its module is imported."""
    parser = argparse.ArgumentParser(
        prog="verity", description="Tools for pytest-verity. The gate itself is `pytest --verity`."
    )
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name, (module_name, summary) in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if name == command:
            module = import_module(f"{__name__}.{module_name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command. As with pytest: 1 is a failure, 2 a bad file, 4 a bad setting."""
    words = list(sys.argv[1:] if argv is None else argv)
    parser = build_parser(words[0] if words else None)
    arguments = parser.parse_args(words)
    if arguments.version:
        from importlib.metadata import version

        print(f"verity {version('pytest-verity')}")
        return 0
    if arguments.command is None:
        parser.print_help(sys.stderr)
        return 2
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that can't show a user's text must not end the command.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        status: int = arguments.run(arguments)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (VerityError, OSError) as error:
        return _report(arguments.command, error)
    except KeyboardInterrupt:
        print(f"verity {arguments.command}: interrupted", file=sys.stderr)
        return 2
    return status


def _report(command: str, error: Exception) -> int:
    from pytest_verity.cases import CaseError

    if isinstance(error, CaseError):
        print(error, file=sys.stderr)
        return 2
    if isinstance(error, OSError) and error.filename:
        print(f"verity {command}: {error.filename}: {error.strerror}", file=sys.stderr)
        return 2
    print(f"verity {command}: {error}", file=sys.stderr)
    return 4 if isinstance(error, SettingsError) else 1
