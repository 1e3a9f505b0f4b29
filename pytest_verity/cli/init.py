"""`verity init`: a starter suite."""

from __future__ import annotations

import argparse
import shlex
from importlib.resources import files
from pathlib import Path

_STARTER = Path("cases", "starter.yaml")
# GitHub and GitLab each fold the files that have their attribute, in a pull request's diff.
_FOLD_CASSETTES = "cassettes/** linguist-generated gitlab-generated"

_NEXT_STEPS = """
Run it with no model and no key:

    {enter}pytest --verity --verity-mode=mock {starter}

To gate a real model, add these lines to pytest.ini (in pyproject.toml, quote the values):

    [pytest]
    verity_mode = api
    verity_model = YOUR_MODEL

Then record its replies once, and commit cassettes/ with your cases:

    pytest --verity-record cases/"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), help="the project (default: this folder)"
    )


def run(arguments: argparse.Namespace) -> int:
    folder: Path = arguments.folder
    path = folder / _STARTER
    path.parent.mkdir(parents=True, exist_ok=True)
    starter = files(__package__).joinpath(_STARTER.name).read_bytes()
    try:
        with path.open("xb") as file:
            file.write(starter)
    except FileExistsError:
        print(f"{path} already exists, and was left as it is.")
    else:
        print(f"Wrote {path}.")
    _fold_cassettes(folder / ".gitattributes")
    enter = "" if folder.samefile(Path.cwd()) else f"cd {shlex.quote(str(folder))} && "
    print(_NEXT_STEPS.format(enter=enter, starter=_STARTER.as_posix()))
    return 0


def _fold_cassettes(path: Path) -> None:
    """Add our line to the project's Git attributes, unless they speak of cassettes already."""
    before = path.read_bytes() if path.exists() else b""
    if b"cassettes/" in before:
        return
    line_break = "\n" if before and not before.endswith(b"\n") else ""
    with path.open("ab") as file:
        file.write(f"{line_break}{_FOLD_CASSETTES}\n".encode())
    print(f"{'Added to' if before else 'Wrote'} {path}, so that pull requests fold cassettes.")
