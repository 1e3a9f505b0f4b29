"""`verity generate`: propose cases from a team's documents."""

from __future__ import annotations

import argparse
import os
import re
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from pytest_verity.cases import CaseError, Problem, load_file, walk
from pytest_verity.cases.case import Case
from pytest_verity.cases.generating import Proposer, Unusable
from pytest_verity.cases.passages import PassageFact, spread_facts
from pytest_verity.cases.writing import case_file, to_yaml
from pytest_verity.cli import positive, project
from pytest_verity.display import counted, listed, one_line
from pytest_verity.errors import ProviderError, SettingsError, VerityError
from pytest_verity.extracting import HTML_SUFFIXES, PDF_SUFFIX, read_document
from pytest_verity.files import Unreadable, read_text, write_atomically
from pytest_verity.hooks import Hooks
from pytest_verity.models import Document
from pytest_verity.providers import Models

_TEXT_SUFFIXES = (".md", ".markdown", ".mdx", ".txt", ".text", ".rst", ".adoc")
_DOCUMENT_SUFFIXES = (*_TEXT_SUFFIXES, *HTML_SUFFIXES, PDF_SUFFIX)
# These bound what a model that repeats itself, or can't do the task, costs.
_FAILURES_IN_A_ROW = 12
_ATTEMPTS_A_CASE = 4

# The file's first line marks it as ours, and says where to resume.
_HEADING = "# Proposed by `verity generate`, in {} attempts. Confirm with `verity review`.\n"
_HEADING_PATTERN = re.compile(r"^# Proposed by `verity generate`, in (\d{1,9}) attempts.*\n", re.M)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "documents",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="text, HTML or PDF files, or folders of them",
    )
    parser.add_argument(
        "-n",
        "--count",
        type=positive,
        default=50,
        metavar="N",
        help="how many cases the file should hold (default: 50)",
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("cases"),
        metavar="PATH",
        help="a .yaml file, or a folder for generated.yaml (default: cases/)",
    )
    parser.add_argument(
        "--force", action="store_true", help="replace the output, instead of adding to it"
    )
    parser.add_argument(
        "--evidence",
        action=argparse.BooleanOptionalAction,
        help="put a passage in each case, for an app that is given its evidence. Without it, a "
        "case is a question and a reference (default: only where verity_target is unset)",
    )
    project.add_model_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    """Exit 1 if the model and the documents gave fewer cases than were asked for."""
    path = case_file(arguments.output, "generated")
    found = project.load(arguments, output=path)
    facts = spread_facts(_documents(arguments.documents, found.hooks))
    if not facts:
        message = "holds no text to ask about; it takes sentences, in text, HTML or PDF"
        raise CaseError(Problem(given, 1, message) for given in arguments.documents)
    if found.settings.mode == "mock":
        raise SettingsError(
            "mock mode has no model to write questions: give --mode api and --model NAME, "
            "or set verity_mode and verity_model"
        )
    output = _Output(path, found.root, replace=arguments.force)
    if len(output.cases) >= arguments.count:
        print(f"{path} already holds {counted(len(output.cases), 'case')}. Raise -n for more.")
        return 0
    if output.cases:
        print(f"Resuming {path}, which holds {counted(len(output.cases), 'case')}.")
    sources = counted(len({fact.passage.source for fact in facts}), "document")
    # The app isn't imported to see what it takes, since starting it may call its services.
    has_evidence = found.app.target is None if arguments.evidence is None else arguments.evidence
    calls = "one to three calls" if has_evidence else "one call"
    print(f"Asking {found.settings.model} about {sources}: {calls} a case.", flush=True)
    if not has_evidence:
        print(
            "Each case is a question with a reference, for an app that retrieves for itself. "
            "If yours is given its evidence, pass --evidence."
        )
    try:
        with closing(Models(found.settings, found.hooks)) as models:
            proposer = Proposer(models.reply, output.cases, has_evidence=has_evidence)
            reasons = _fill(output, proposer, facts, arguments.count)
    except (KeyboardInterrupt, ProviderError):
        if output.cases:
            saved = counted(len(output.cases), "case")
            print(f"{path} holds {saved}. Run the same command to resume.", file=sys.stderr)
        raise
    if output.cases:
        _summarise(output)
    if len(output.cases) < arguments.count:
        reason, times = reasons.most_common(1)[0]
        raise VerityError(
            f"stopped at {len(output.cases)} of {arguments.count} cases, since too many attempts "
            f"failed ({times} times, {reason}). Give it more documents, or a stronger model"
        )
    return 0


def _fill(
    output: _Output, proposer: Proposer, facts: list[PassageFact], count: int
) -> Counter[str]:
    """Add cases until there are `count`, or attempts run out. Returns why attempts failed."""
    reasons: Counter[str] = Counter()
    failures_in_a_row = 0
    for _ in range(_ATTEMPTS_A_CASE * (count - len(output.cases)) + _FAILURES_IN_A_ROW):
        if len(output.cases) >= count or failures_in_a_row == _FAILURES_IN_A_ROW:
            break
        fact = facts[output.attempts % len(facts)]
        output.attempts += 1
        try:
            case = proposer.propose(fact)
        except Unusable as reason:
            reasons[str(reason)] += 1
            failures_in_a_row += 1
            print(one_line(f"(dropped one from {fact.passage.source}: {reason})"), flush=True)
        else:
            failures_in_a_row = 0
            output.add(case)
            progress = f"[{len(output.cases)}/{count}]"
            print(f"{progress} {case.category:<14} {one_line(case.question, 100)}", flush=True)
    return reasons


def _summarise(output: _Output) -> None:
    categories = Counter(case.category or "other" for case in output.cases)
    shares = ", ".join(f"{number} {name}" for name, number in sorted(categories.items()))
    print(f"{output.path} holds {counted(len(output.cases), 'case')}: {shares}.")
    print(
        f"The gate refuses the new ones until you confirm them. Next: verity review {output.path}"
    )


def _documents(paths: Sequence[Path], hooks: Hooks) -> list[Document]:
    """The documents, redacted. A bad file is an error if it was named, and else is passed over."""
    texts: dict[Path, Document] = {}
    problems, other_kinds, linked = [], [], []
    roots = [given.resolve() for given in paths]
    for given in paths:
        for path in walk(given) if given.is_dir() else [given]:
            if path != given and path.name.startswith("."):
                continue
            if path != given and not _is_in_plain_sight(path, roots):
                linked.append(path.relative_to(given).as_posix())
                continue
            if path != given and path.suffix.lower() not in _DOCUMENT_SUFFIXES:
                other_kinds.append(path.name)
                continue
            name = path.name if path == given else path.relative_to(given).as_posix()
            try:
                text = hooks.redact(read_document(path))
            except Unreadable as error:
                if path == given:
                    problems.append(Problem(path, error.line, f"the file {error}"))
                else:
                    print(one_line(f"Left out {path}: it {error}."), file=sys.stderr)
            else:
                texts[path.resolve()] = Document(one_line(hooks.redact(name)), text)
    if problems:
        raise CaseError(problems)
    if other_kinds:
        message = f"Left out, as not Markdown, plain text, HTML or PDF: {listed(other_kinds)}."
        print(one_line(message), file=sys.stderr)
    if linked:
        message = (
            f"Left out, as links to what is hidden or outside the paths: {listed(linked)}. "
            "To use one, give its path."
        )
        print(one_line(message), file=sys.stderr)
    return list(texts.values())


def _is_in_plain_sight(path: Path, roots: Sequence[Path]) -> bool:
    """Whether the file, wherever links lead, is under one of the roots and is not hidden there."""
    real = Path(os.path.realpath(path))  # `resolve` would raise for a loop of links
    places = (real.relative_to(root).parts for root in roots if real.is_relative_to(root))
    return any(not any(part.startswith(".") for part in parts) for parts in places)


class _Output:
    """The file of proposals. It is saved after each one, and is all the state that a run has."""

    def __init__(self, path: Path, root: Path, *, replace: bool) -> None:
        self.path = path
        self.cases: list[Case] = []
        self.attempts = 0
        self._is_started = (path.exists() or path.is_symlink()) and not replace
        if self._is_started:
            self.attempts = self._read()[0]
            loaded = load_file(path.absolute(), root, explicit=False)
            if loaded.faults:
                raise CaseError(loaded.faults)
            self.cases = loaded.cases + loaded.unconfirmed

    def add(self, case: Case) -> None:
        """Append a case. The file is read afresh, since someone may be reviewing it meanwhile."""
        heading = _HEADING.format(self.attempts)
        text = _HEADING_PATTERN.sub(heading, self._read()[1], 1) if self._is_started else heading
        write_atomically(self.path, text.removesuffix("\n") + "\n---\n" + to_yaml([case]))
        self._is_started = True
        self.cases.append(case)

    def _read(self) -> tuple[int, str]:
        try:
            text = read_text(self.path)
        except Unreadable:
            text = ""
        if heading := _HEADING_PATTERN.search(text):
            return int(heading[1]), text
        raise VerityError(
            f"{self.path} already exists, and `verity generate` didn't write it; "
            "choose another --output, or pass --force"
        )
