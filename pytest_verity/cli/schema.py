"""`verity schema`: the JSON Schema of a case file."""

from __future__ import annotations

import argparse
import json

from pytest_verity.cases.schema import json_schema


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Save it with `verity schema > verity.schema.json`, and start a file in cases/ with "
        "`# yaml-language-server: $schema=../verity.schema.json`."
    )


def run(arguments: argparse.Namespace) -> int:
    print(json.dumps(json_schema(), indent=2))
    return 0
