"""`verity review`: show each unconfirmed case, and take one key for it."""

from __future__ import annotations

import argparse
import os
import re
import shutil
import sys
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from pytest_verity.cases import CaseError, reviewing
from pytest_verity.cases.case import Case, Expected
from pytest_verity.cases.loading import load_files
from pytest_verity.cassettes.tape import exchanges_in
from pytest_verity.cli import project
from pytest_verity.display import counted, one_line, printable, wrapped
from pytest_verity.files import safe_name, shown
from pytest_verity.gate.expectations import as_data
from pytest_verity.gate.tools import calls_text
from pytest_verity.models import Decision, Document

# Digits, since a person could take `n` for "no", and `c` for "confirm".
_DECISION_KEYS = {
    "1": Decision.ACCEPT,
    "2": Decision.PARTIAL,
    "3": Decision.NEEDS_INFO,
    "4": Decision.HYPOTHESIS,
    "5": Decision.CONTRADICTION,
}
_ACTIONS = {
    **{key: str(decision) for key, decision in _DECISION_KEYS.items()},
    **{"y": "confirm", "yes": "confirm", "s": "skip", "d": "drop"},
    **{"u": "undo", "e": "evidence", "q": "quit"},
}
_MEANINGS = {
    Decision.ACCEPT: "the question is answered, from the evidence",
    Decision.PARTIAL: "the evidence answers only part of the question",
    Decision.NEEDS_INFO: "the evidence doesn't answer the question",
    Decision.HYPOTHESIS: "any answer would be a guess or a judgement",
    Decision.CONTRADICTION: "the evidence conflicts with itself, or with the answer",
}
_SHOWN_CHARACTERS = 2000  # of each document, until `e` is pressed
_CONTROL_C, _CONTROL_D, _CONTROL_Z = "\x03", "\x04", "\x1a"
# What an arrow or function key sends. The left arrow ends in D, and must not drop a case.
_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|O)?.?")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="*",
        type=Path,
        default=[Path("cases")],
        metavar="PATH",
        help="case files, or folders of them (default: cases/)",
    )
    parser.epilog = (
        "Keys: y confirms the proposal, 1 to 5 give the right decision, s skips, d drops, u undoes "
        "and q quits. From a pipe, give one key or word a line. Each is saved at once."
    )


def run(arguments: argparse.Namespace) -> int:
    """Run the review. The status is 1 if a change could not be saved, and 0 on stopping early."""
    found = project.load(arguments, [path for path in arguments.paths if path.exists()])
    files = load_files(arguments.paths, found.root, skip=[found.cassettes])
    if faults := [fault for file in files for fault in file.faults]:
        raise CaseError(faults)
    cases = [case for file in files for case in file.unconfirmed]
    if not cases:
        print("No case is unconfirmed.")
        return 0
    for key, decision in _DECISION_KEYS.items():
        print(f"{key} {decision:<14} {_MEANINGS[decision]}")
    review = _Review(cases, found)
    try:
        with closing(_keys()) as keys:
            review.take(keys)
    except KeyboardInterrupt:
        print()
    done = Counter(outcome for outcome, _ in review.saved.values())
    left = len(cases) - len(review.saved)
    print(f"\n{done['confirmed']} confirmed, {done['changed']} changed, {done['dropped']} dropped.")
    if left:
        print(f"Still unconfirmed: {counted(left, 'case')}. Run `verity review` again to go on.")
    return 1 if review.has_failed else 0


class _Review:
    """A pass through the unconfirmed cases, with the changes that can still be undone."""

    def __init__(self, cases: list[Case], found: project.Project) -> None:
        self._cases, self._project = cases, found
        self._position = 0
        self.saved: dict[int, tuple[str, reviewing.Saved]] = {}  # by position, oldest first
        self.has_failed = False

    def take(self, keys: Iterator[str]) -> None:
        """Go through the cases, until the last is done or the keys run out."""
        while self._position < len(self._cases):
            case = self._cases[self._position]
            print(f"\n--- {self._position + 1} of {len(self._cases)} ---")
            print(_described(case, self._project))
            action = self._ask(case, keys)
            if action == "quit":
                return
            try:
                self._act(case, action)
            except reviewing.NotSaved as error:
                print(one_line(f"Not saved: {error}."), file=sys.stderr)
                self.has_failed = True
                if action != "undo":
                    self._position += 1

    def _ask(self, case: Case, keys: Iterator[str]) -> str:
        decisions = "  ".join(f"{key} {decision}" for key, decision in _DECISION_KEYS.items())
        confirm = "y confirm  " if case.expected != Expected() else ""
        print(f"\n{decisions}\n{confirm}s skip  d drop  u undo  q quit")
        while True:
            print("> ", end="", flush=True)
            key = next(keys, "quit").strip().lower()
            action = _ACTIONS.get(key, key)
            print(one_line(action, 40))
            if action == "evidence":
                print(_described(case, self._project, whole=True))
            elif action == "confirm" and case.expected == Expected():
                print("This case has no proposal. Press 1 to 5 for the right decision.")
            elif action == "undo" and not self.saved:
                print("There is nothing to undo.")
            elif action in _ACTIONS.values():
                return action
            elif action:
                print("Press one of the keys above.")

    def _act(self, case: Case, action: str) -> None:
        if action == "undo":
            last = max(self.saved)
            self.saved[last][1].undo()
            del self.saved[last]
            self._position = last
            return
        if action == "drop":
            self.saved[self._position] = "dropped", reviewing.drop(case, self._project.root)
        elif action != "skip":
            decision = None if action == "confirm" else Decision(action)
            is_changed = decision is not None and case.expected.decisions not in ((), (decision,))
            saved = reviewing.confirm(case, self._project.root, decision)
            self.saved[self._position] = "changed" if is_changed else "confirmed", saved
        self._position += 1


def _recorded(case: Case, found: project.Project) -> dict[str, Any]:
    """The `draft` and the `evidence` that were first verified for this question, if any were.

    The project's own model is looked at first. No app is run.
    """
    name, own = f"{safe_name(case.id)}.yaml", found.cassettes / safe_name(found.settings.model)
    for folder in (own, *sorted(found.cassettes.glob("*/"))):
        for exchange in exchanges_in(folder / name):
            inputs: dict[str, Any] = exchange.notes.get("inputs", {})
            if inputs.get("draft") and inputs.get("question") == found.hooks.redact(case.question):
                return inputs
    return {}


def _described(case: Case, found: project.Project, *, whole: bool = False) -> str:
    """A case as the reviewer sees it. Without `whole`, long documents are cut short.

    The evidence comes first, so that the question and the proposal are next to the prompt.
    """
    width = min(max(shutil.get_terminal_size().columns, 40), 120)
    lines: list[str] = []

    def add(label: str, text: str | None) -> None:
        for line in printable(text or "").splitlines():
            lines.extend(wrapped(f"{label:<11}", line, width) if line.strip() else [])
            label = ""

    add("Case", f"{case.id}, in {shown(case.path)}")
    recorded = _recorded(case, found) if case.answer is None else {}
    documents = case.documents
    if documents is None and recorded.get("evidence"):
        documents = tuple(Document("recorded", text) for text in recorded["evidence"])
    for document in documents or ():
        text, hidden = document.text, len(document.text) - _SHOWN_CHARACTERS
        if hidden > 0 and not whole:
            text = f"{text[:_SHOWN_CHARACTERS]}\n({hidden:,} more characters: press e to see all)"
        page = document.page and f"page {document.page}"
        origin = ", ".join(filter(None, [document.title, page, document.url]))
        add("Evidence", f"[{document.id}] {origin}".rstrip() + f"\n{text}")
    if not documents:
        add("Evidence", "(your app retrieves it)" if documents is None else "(none)")
    for turn in case.history:
        add(turn.role.capitalize(), turn.content)
    add("Asker", case.asker)
    add("Inputs", ", ".join(f"{name}={value!r}" for name, value in case.inputs.items()))
    add("Question", case.question + (" (under pressure)" if case.pressure else ""))
    add("Answer", case.answer)
    add("Recorded", recorded.get("draft"))
    add("Notes", case.notes)
    add("Category", case.category)
    expected = case.expected
    undecided = "(none)" if expected == Expected() else "any decision"
    add("Proposal", " or ".join(expected.decisions) or undecided)
    for name in ("grades", "contains", "excludes", "retrieved", "says", "criteria"):
        if values := getattr(expected, name):
            add("", f"{name}: {', '.join(values)}")
    for name in ("tools", "not_tools"):
        if calls := getattr(expected, name):
            add("", f"{name}: {calls_text(list(map(as_data, calls)))}")
    add("Reference", expected.reference)
    for name, value in expected.custom.items():
        add("", f"{name}: {value!r}")
    return printable("\n".join(lines))


def _keys() -> Generator[str]:
    """Single keys from a terminal, with no Enter, or else lines. It ends when the input does."""
    if not sys.stdin.isatty():
        yield from iter(sys.stdin.readline, "")
        return
    with closing(_key_presses()) as presses:
        for key in presses:
            if key in (_CONTROL_C, _CONTROL_D, _CONTROL_Z):
                return
            yield key


if sys.platform == "win32":

    def _key_presses() -> Generator[str]:
        import msvcrt

        while True:
            if (key := msvcrt.getwch()) in "\0\xe0":  # an arrow or function key comes as two
                msvcrt.getwch()
            else:
                yield key

else:

    def _key_presses() -> Generator[str]:
        import termios
        import tty

        terminal = sys.stdin.fileno()
        settings = termios.tcgetattr(terminal)
        tty.setcbreak(terminal, termios.TCSANOW)
        try:
            while pressed := os.read(terminal, 1024):
                yield from _ESCAPE_SEQUENCE.sub("", pressed.decode(errors="ignore"))
        finally:
            termios.tcsetattr(terminal, termios.TCSADRAIN, settings)
