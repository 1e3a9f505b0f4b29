import json

import pytest


class AuditFile:
    """An audit trail's file, and the lines that it has so far."""

    def __init__(self, path):
        self.path = path

    def lines(self):
        return [json.loads(line) for line in self.path.read_text().splitlines()]


@pytest.fixture
def trail(tmp_path):
    return AuditFile(tmp_path / "trail.jsonl")
