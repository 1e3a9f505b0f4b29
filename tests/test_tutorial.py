"""The tutorial and the README's opening do what they say, in an empty folder."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import openpyxl

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
MODULES = {"pytest": "pytest", "verity": "pytest_verity.cli"}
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
    text = text.replace("path/to/pytest-verity", shlex.quote(str(ROOT)))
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
                if command.startswith(("pip install", "make ")):
                    continue
                is_gate = command.startswith("pytest")
                program, _, rest = command.partition(" ")
                if module := MODULES.get(program):
                    command = f"{shlex.quote(sys.executable)} -m {module} {rest}"
                done = subprocess.run(
                    command,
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


def test_the_tutorial_leads_to_a_green_run_and_then_to_a_red_one(tmp_path):
    tutorial = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    assert follow(tutorial, tmp_path) == [0, 0, 1, 1]


def section(heading):
    return README.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def test_the_readme_shows_a_real_failure_of_its_first_case(tmp_path):
    agent = ROOT / "examples" / "support_agent"
    left_out = shutil.ignore_patterns("cases", "cassettes", "verity-baseline.json")
    shutil.copytree(agent, tmp_path, ignore=left_out, dirs_exist_ok=True)
    shutil.copytree(agent / "bad-change", tmp_path, dirs_exist_ok=True)
    case, shown = README.partition("\n## ")[0], section("What you get")
    assert "```text" in shown
    assert follow(f"{case}\n```sh\npytest --verity cases/\n```\n{shown}", tmp_path) == [1]


def test_the_readme_leads_from_a_workbook_to_a_recorded_gate(server, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Question", "Answer"])
    book.active.append(["How long do I have to return shoes?", "30 days"])
    book.save(tmp_path / "questions.xlsx")
    (tmp_path / "myapp.py").write_text(
        f"def answer(question):\n    return {server.draft!r}, [{server.draft!r}]\n"
    )
    fact = {"fact": "30 days", "quote": "within 30 days", "verdict": "given"}
    marks = json.dumps({"facts": [fact], "criteria": []})
    server.draft = marks  # the reply to any call but the review of the claims
    statuses = follow(section("Get started"), tmp_path, LLM_BASE_URL=server.url, LLM_TRUST="full")
    assert statuses == [0, 0]
    assert len(server.requests) == 2
    [case] = json.loads((tmp_path / "verity-baseline.json").read_text("utf-8"))["cases"].values()
    assert (case["grade"], case["misses"], case["scores"]) == ("A", [], {"reference_match": True})
