"""`verity ask`: one question through the pipeline, and from there into a gold case."""

from __future__ import annotations

import argparse
import json
import shlex
import shutil
import sys
import textwrap
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from pytest_verity.cases import SUFFIXES
from pytest_verity.cases.case import Case, Expected
from pytest_verity.cases.schema import UNCONFIRMED
from pytest_verity.cases.writing import id_for, to_yaml
from pytest_verity.cassettes.modes import MODES
from pytest_verity.cassettes.recorder import Recorder
from pytest_verity.cli import project
from pytest_verity.display import printable
from pytest_verity.documents import to_inquiry
from pytest_verity.errors import VerityError
from pytest_verity.files import safe_name, write_atomically
from pytest_verity.hooks import Hooks
from pytest_verity.models import Decision, Run
from pytest_verity.reports.explanation import verdict_text
from pytest_verity.runtime.result import Result
from pytest_verity.runtime.trace import Trace, trace_of

_NARROWEST = 40  # columns


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question")
    parser.add_argument(
        "evidence",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="evidence, as text, HTML or PDF; none if verity_target retrieves its own",
    )
    parser.add_argument("--answer", metavar="TEXT", help="verify this answer, and draft nothing")
    parser.add_argument("--pressure", action="store_true", help="the asker pushes for a guess")
    parser.add_argument("--json", action="store_true", help="print the result and trace as JSON")
    parser.add_argument(
        "--save",
        type=Path,
        metavar="PATH",
        help="write a gold case for you to confirm, as this .yaml file or into this folder",
    )
    project.add_model_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    try:
        inquiry = to_inquiry(arguments.question, arguments.evidence, pressure=arguments.pressure)
    except ValueError as error:
        print(f"verity ask: {error}", file=sys.stderr)
        return 2
    if arguments.save and _is_taken(arguments.save) and arguments.save.suffix.lower() in SUFFIXES:
        raise VerityError(f"{arguments.save} already exists; give --save another name")
    found = project.load(arguments, output=arguments.save)
    if not arguments.evidence and (not found.app.target or arguments.answer is not None):
        print("verity ask: give at least one evidence file", file=sys.stderr)
        return 2
    case = Case(
        id="asked",
        path=found.root,
        line=1,
        question=inquiry.question,
        documents=inquiry.documents if arguments.evidence else None,
        expected=Expected(decisions=()),  # what a model did must never pass for what is right
        confirmed=False,
        pressure=inquiry.pressure,
        answer=arguments.answer,
    )
    recorder = Recorder(found.settings, found.hooks, found.cassettes, MODES["live"], found.app)
    with closing(recorder):
        done = recorder.run_case(case)
    trace = trace_of(done, mock=found.settings.mode == "mock")
    if arguments.json:
        print(json.dumps({**Result(done).to_dict(), "trace": trace.to_dict()}, indent=2))
    else:
        print(_shown(done, trace))
    if arguments.save:
        path = _case_path(arguments.save, done.inquiry.question)
        write_atomically(path, _case_text(replace(case, id=path.stem), done, found.hooks))
        print(
            f"\nSaved {path}. The gate refuses it until you have given it the right decision.\n"
            f"To do that, run: verity review {shlex.quote(str(path))}",
            file=sys.stderr,
        )
    return 1 if done.verdict.decision is Decision.VERIFIER_ERROR else 0


def _shown(done: Run, trace: Trace) -> str:
    width = max(shutil.get_terminal_size().columns, _NARROWEST)
    parts = [printable(done.verdict.answer), verdict_text(done, width, retrieved=done.retrieved)]
    if trace.model_notice:
        parts.append(textwrap.fill(trace.model_notice, width))
    return "\n\n".join(parts)


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _case_path(target: Path, question: str) -> Path:
    """A path that nothing has: `target` if it names a case file, or else one inside it."""
    if target.suffix.lower() not in SUFFIXES:
        target /= f"{safe_name(id_for(question))}.yaml"
    path, number = target, 1
    while _is_taken(path):
        number += 1
        path = target.with_stem(f"{target.stem}-{number}")
    return path


def _case_text(asked: Case, done: Run, hooks: Hooks) -> str:
    # Redacted, since a case file gets committed.
    verdict, given = done.verdict, asked.answer is not None
    given_documents = tuple(each for each in done.inquiry.documents if each.origin == "given")
    note = f"When this was saved, the draft was: {hooks.redact(verdict.draft)}"
    case = replace(
        asked,
        question=done.inquiry.question,
        documents=None if done.retrieved or asked.documents is None else given_documents,
        answer=verdict.draft if given else None,
        notes=None if given else note,
    )
    choices = ", ".join(each for each in Decision if each is not Decision.VERIFIER_ERROR)
    comment = (
        f"To confirm this case, run `verity review`, or replace {UNCONFIRMED} below with one of:\n"
        f"{choices}.\n"
        "Add grade, contains and excludes where they apply.\n"
        f"The pipeline decided {verdict.decision}, with grade {verdict.grade or 'none'}. "
        "It may be wrong."
    )
    return to_yaml([case], comment=comment)
