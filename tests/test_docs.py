"""The examples in the README, docs/ and examples/ work, and name only what exists."""

import json
import re
import runpy
import shlex
import textwrap
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

import pytest_verity
from pytest_verity import Metric, Policy, Verity
from pytest_verity.cases import load_text
from pytest_verity.cli import COMMANDS, build_parser, main
from pytest_verity.hooks import Hooks, Specs

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("docs/*.md")),
    *sorted(ROOT.glob("examples/*/*.md")),
]
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
FENCE = re.compile(r"^( *)```(\w*)[^\n]*\n(.*?)^\1```", re.MULTILINE | re.DOTALL)


def name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(*languages, having=""):
    found = []
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for fence in FENCE.finditer(text):
            if fence[2] in languages and re.search(having, fence[3], re.MULTILINE):
                line = text.count("\n", 0, fence.start()) + 1
                found.append(pytest.param(textwrap.dedent(fence[3]), id=f"{name(page)}:{line}"))
    assert found, f"no {languages} block was found"
    return pytest.mark.parametrize("block", found)


each_page = pytest.mark.parametrize("page", PAGES, ids=name)


@blocks("python")
def test_python_runs_in_an_empty_folder(block, pytester, monkeypatch):
    monkeypatch.setenv("LLM_MODE", "mock")
    if "import agent\n" in block:  # the tutorial's, which has copied the example
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        monkeypatch.syspath_prepend(ROOT / "examples" / "support_agent")
    path = pytester.makepyfile(test_example=block)
    if re.search(r"^(async )?def test_", block, re.MULTILINE):
        assert pytester.runpytest().ret == 0
        return
    defined = SimpleNamespace(**runpy.run_path(str(path), run_name="__main__"))
    if hasattr(defined, "verity_metrics"):
        assert all(isinstance(metric, Metric) for metric in defined.verity_metrics())
    # Registering refuses a misspelt hook or argument, and asking calls the checks and redactions.
    Hooks([defined])
    if hasattr(defined, "verity_check") or hasattr(defined, "verity_redact"):
        verity = Verity.from_env(plugins=[defined])
        assert verity.ask("What colour is the door?", "The door is green.").checked


@blocks("yaml", "yml", having=r"^[- ]*question:")
def test_cases_are_valid(block, tmp_path):
    folder = tmp_path / "cases" / "topic"
    folder.mkdir(parents=True)
    for reference in re.findall(r"\bfile: *([\w./-]+)", block):
        evidence = (folder / reference).resolve()
        assert evidence.is_relative_to(tmp_path.resolve())
        evidence.parent.mkdir(parents=True, exist_ok=True)
        evidence.write_text("Some evidence.")
    loaded = load_text(block, folder / "example.yaml", tmp_path)
    assert loaded.problems == []
    assert loaded.cases


@blocks("toml")
def test_toml_parses_and_policies_are_valid(block):
    data = tomllib.loads(block)
    if data.keys() & {"verify_response", "traces", "apps"}:
        Policy.model_validate(data)
    assert data


@blocks("sh", "bash", "shell", "console", having=r"^(\$ )?(verity|make) ")
def test_commands_parse(block):
    targets = re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    prompt = r"\$ " if re.search(r"^\$ ", block, re.MULTILINE) else ""
    for line in re.findall(rf"^{prompt}((?:verity|make) .*)", block.replace("\\\n", ""), re.M):
        program, *words = shlex.split(re.split(r" [>|&]", line)[0], comments=True)
        if program == "make":
            assert {word for word in words if "=" not in word} <= set(targets)
        else:
            build_parser(words[0]).parse_args(words)


@each_page
def test_flags_options_and_hooks_exist(page, pytestconfig):
    text = page.read_text(encoding="utf-8")
    for flag in set(re.findall(r"(?<![\w-])--verity[\w-]*\w", text)):
        assert flag in real_flags(pytestconfig)
    real = {*pytestconfig._parser._inidict, *vars(Specs), "verity_hooks"}
    assert set(re.findall(r"(?<![\w.-])verity_\w+", text)) <= real


def real_flags(config):
    options = config._parser.getgroup("verity").options
    return {flag for option in options for flag in option.names()}


def test_the_reference_has_every_flag_and_option(pytestconfig):
    options = {option for option in pytestconfig._parser._inidict if option.startswith("verity_")}
    assert {"--verity-record", "verity_mode"} <= options | real_flags(pytestconfig)
    assert options | real_flags(pytestconfig) <= set(re.findall(r"[\w-]+", REFERENCE))


def names_under(heading):
    """The names in code spans of one section of the reference."""
    section = REFERENCE.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", section))))


@pytest.mark.parametrize("command", COMMANDS)
def test_the_reference_has_every_command_and_its_flags(command, capsys):
    with pytest.raises(SystemExit):
        build_parser(command).parse_args([command, "--help"])
    usage = capsys.readouterr().out.partition("\n\n")[0]
    flags = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", usage)) - {"-h"}
    assert {command, *flags} <= names_under("Commands")


def test_the_reference_has_every_public_name_and_hook():
    hooks = {each for each in vars(Specs) if each.startswith("verity_")}
    assert {*pytest_verity.__all__, *hooks} <= names_under("Python names")


def test_the_reference_has_every_key_of_a_case(capsys):
    def keys(schema):
        if isinstance(schema, dict):
            yield from schema.get("properties", ())
            schema = list(schema.values())
        for each in schema if isinstance(schema, list) else ():
            yield from keys(each)

    assert main(["schema"]) == 0
    real = set(keys(json.loads(capsys.readouterr().out)))
    assert {"question", "reference"} <= real <= names_under("Case files")


def test_pages_that_code_names_exist():
    files = [*ROOT.glob("pytest_verity/**/*.py"), *ROOT.glob("benchmarks/**/*.py")]
    files += [*ROOT.glob("examples/*/*.py"), *ROOT.glob("examples/*/*.yml"), ROOT / "Makefile"]
    text = "\n".join(file.read_text(encoding="utf-8") for file in files)
    # docs/shipping.md stands for a user's own document.
    links = set(re.findall(r"(?<![\w/])docs/[\w-]+\.md(?:#[\w-]+)?", text)) - {"docs/shipping.md"}
    assert links
    for link in links:
        assert_leads_somewhere(link, ROOT / "README.md")


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        assert_leads_somewhere(link, page)


def assert_leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    assert target.exists(), link
    if anchor:
        headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
        slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
        assert anchor in slugs, link
