"""The gold cases: replayed from the recorded model, and with the scripted one."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.accuracy import common, right_verifier
from pytest_verity.gate.expectations import misses


def rates(root, *flags):
    """Each rate of the gate with these flags, for the development and the held-out cases apart."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.json"
        command = [sys.executable, "-m", "pytest", "--verity", "cases", f"--verity-json={path}"]
        subprocess.run([*command, *flags], cwd=root, capture_output=True, check=False)
        report = json.loads(path.read_text("utf-8"))
    suites = [
        [case for case in report["cases"] if tag in case["tags"]]
        for tag in ("development", "held-out")
    ]
    return [
        (
            name,
            *(
                common.share(c["scores"][name] for c in cases if name in c["scores"])
                for cases in suites
            ),
        )
        for name, metric in report["metrics"].items()
        if metric["kind"] == "rate" and metric["n"]
    ]


def scripted(root):
    missed = [misses(case.expected, got) for case, got in right_verifier.verdicts(root)]
    return [
        ("decision_accuracy", common.share("decision" not in each for each in missed)),
        ("pass_rate", common.share(not each for each in missed)),
    ]
