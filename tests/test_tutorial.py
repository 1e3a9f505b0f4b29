"""The tutorial and the README's first example do what they say, in an empty folder."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from tests.loopback import all_labelled

ROOT = Path(__file__).parents[1]
FENCE = re.compile(r'^```(\w+)(?: title="(.+)")?\n([\s\S]*?)^```', re.MULTILINE)


def follow(text, folder, **variables):
    """Save each titled block, run each command, and find each quoted line in the last output.

    Returns the exit status of each run of pytest.
    """
    environment = os.environ | variables
    environment |= {
        "COLUMNS": "80",
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTEST_PLUGINS": "pytest_verity.plugin.entry",
    }
    for role in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.com"}
    statuses, output = [], ""
    for language, title, block in FENCE.findall(text):
        if language == "diff":
            old, new = ("".join(re.findall(rf"(?m)^\{sign}(.*\n)", block)) for sign in "-+")
            assert old in (folder / title).read_text()
            (folder / title).write_text((folder / title).read_text().replace(old, new))
        elif title:
            (folder / title).parent.mkdir(parents=True, exist_ok=True)
            (folder / title).write_text(block)
        elif language == "text":
            assert set(block.splitlines()) <= set(output.splitlines()), output
        else:
            for command in block.splitlines():
                if command.startswith("pip install"):
                    continue
                is_gate = command.startswith("pytest")
                done = subprocess.run(
                    f"{shlex.quote(sys.executable)} -m {command}" if is_gate else command,
                    shell=True,
                    cwd=folder,
                    env=environment,
                    capture_output=True,
                    text=True,
                    check=not is_gate,
                )
                output = done.stdout + done.stderr
                statuses += [done.returncode] if is_gate else []
    return statuses


def test_the_tutorial_leads_to_a_red_run_and_then_to_a_recorded_one(server, tmp_path):
    abstains = {"claims": [{"statement": 1, "label": "abstains"}], "parts": [], "conflicts": []}
    supports = all_labelled("supported")
    server.verdict = lambda request: (
        abstains if "I don't know" in request.prompt else supports(request)
    )
    tutorial = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    statuses = follow(tutorial, tmp_path, LLM_BASE_URL=server.url, LLM_TRUST="full")
    assert statuses == [1, 0, 0, 1, 0, 0]
    assert len(server.requests) == 3


def test_the_readme_opens_with_a_real_failure(tmp_path):
    opening = (ROOT / "README.md").read_text(encoding="utf-8").partition("\n## ")[0]
    assert follow(opening, tmp_path) == [1]
