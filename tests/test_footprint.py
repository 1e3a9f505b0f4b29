"""What the package imports, declares and connects to."""

import ast
import json
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

import pytest_verity

ROOT = Path(__file__).parents[1]

# Runs a script with every address but the test's own server refused, and reports what it touched.
WATCHED = """
import atexit, json, os, sys
from urllib.parse import urlsplit

server = ("127.0.0.1", urlsplit(os.environ["LLM_BASE_URL"]).port)
reached = set()

def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        address = arguments[1]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        address = tuple(arguments[:2])
    else:
        return
    reached.add("the server" if address == server else repr(address))
    if address != server:
        raise OSError(f"refused: {address}")

sys.addaudithook(watch)
exec(sys.argv[1])
print(json.dumps({"modules": list(sys.modules), "reached": sorted(reached)}))
"""

ASK = """
import asyncio
from pytest_verity import Policy, User, Verity
with Verity.from_env() as verity:
    inquiry = "When can shoes be returned?", "Shoes can be returned within 30 days."
    assert verity.ask(*inquiry).verified and asyncio.run(verity.ask_async(*inquiry)).verified
"""


@pytest.fixture
def watched(api, tmp_path):
    def run(script):
        done = subprocess.run(
            [sys.executable, "-c", WATCHED, script], cwd=tmp_path, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        report = json.loads(done.stdout.splitlines()[-1])
        return set(report["modules"]), report["reached"]

    return run


def test_the_bare_import_loads_nothing_else(watched):
    modules, _ = watched("import pytest_verity")
    assert {name for name in modules if name.startswith(("pytest", "pydantic"))} == {
        "pytest_verity"
    }


@pytest.mark.parametrize(
    ("mode", "sdks"), [("mock", set()), ("api", {"openai"}), ("hf_api", {"huggingface_hub"})]
)
def test_the_library_loads_only_its_sdk_and_reaches_only_its_server(
    watched, api, monkeypatch, mode, sdks
):
    monkeypatch.setenv("LLM_MODE", mode)
    modules, reached = watched(ASK)
    heavy = {"pytest", "_pytest", "openai", "huggingface_hub", "vcr", "torch", "transformers"}
    assert modules & heavy == sdks
    assert reached == ["the server"] * len(sdks)
    assert [request.path for request in api.requests] == ["/v1/chat/completions"] * 4 * len(sdks)


def test_the_commands_and_the_gate_reach_nothing(watched, monkeypatch):
    monkeypatch.setenv("LLM_MODE", "mock")
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    _, reached = watched(
        "import pytest; from pytest_verity.cli import main\n"
        "assert main(['init']) == 0 and main(['schema']) == 0\n"
        "assert pytest.main(['-p', 'verity', '--verity', '--verity-html=report.html']) == 0"
    )
    assert reached == []


def test_every_public_name_loads():
    for name in pytest_verity.__all__:
        assert getattr(pytest_verity, name).__name__ == name
    assert not hasattr(pytest_verity, "Hooks")


def plain(name):
    return re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", name)[0]).lower()


def imported(*folders):
    """The top-level modules that the files import, but for Python's own and the project's."""
    names = set()
    files = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    for path in files:
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    scripts = [path.stem for path in files if not path.with_name("__init__.py").exists()]
    ours = {"pytest_verity", *folders, *scripts}
    distributions = packages_distributions() | {
        "_pytest": ["pytest"],
        "Stemmer": ["pystemmer"],
        "agents": ["openai-agents"],
        "google": ["google-genai"],
        "haystack": ["haystack-ai"],
        "openinference": ["openinference-instrumentation-openai"],
        "opentelemetry": ["opentelemetry-api"],
        "pydantic_ai": ["pydantic-ai-slim"],
        "botocore": ["boto3"],
        "llama_index": ["llama-index-core"],
    }
    return {
        plain(distributions.get(top, [top])[0])
        for top in {name.partition(".")[0] for name in names} - ours - sys.stdlib_module_names
    }


def test_what_is_imported_is_declared_and_what_is_declared_is_used():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    declared = set(map(plain, project["dependencies"] + extras["nli"] + extras["otel"]))
    assert imported("pytest_verity") | {"lxml"} == declared  # Beautiful Soup parses with it
    for_tests = set(map(plain, extras["dev"] + extras["clients"]))
    assert imported("tests", "examples", "benchmarks") <= declared | for_tests
