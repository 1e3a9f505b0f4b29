"""`verity init`: a starter suite."""

from __future__ import annotations

import argparse
import shlex
from importlib.resources import files
from pathlib import Path

_STARTER = Path("cases", "starter.yaml")

_NEXT_STEPS = """
Run it with no model and no key:

    {enter}pytest --verity --verity-mode=mock {starter}

To gate a real model, add these lines to pytest.ini (in pyproject.toml, quote the values):

    [pytest]
    verity_mode = api
    verity_model = YOUR_MODEL
    verity_strict = true

The last line fails a run that may be hiding something, such as a file that was ignored.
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
    enter = "" if folder.samefile(Path.cwd()) else f"cd {shlex.quote(str(folder))} && "
    print(_NEXT_STEPS.format(enter=enter, starter=_STARTER.as_posix()))
    return 0
