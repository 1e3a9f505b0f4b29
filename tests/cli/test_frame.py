"""The command itself, `verity init`, and how a command finds its project."""

import argparse
import subprocess
import sys

import pytest

from pytest_verity.cli import COMMANDS, main, project
from pytest_verity.errors import SettingsError


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit) as raised:
        main([command, "--help"])
    assert raised.value.code == 0
    assert f"usage: verity {command}" in capsys.readouterr().out


def test_no_command_lists_them(capsys):
    assert main([]) == 2
    assert "Write a starter suite" in capsys.readouterr().err


def test_a_command_imports_only_its_own_module(tmp_path):
    script = (
        "import sys; from pytest_verity.cli import main; main(['init']);"
        "sys.exit(sorted({'pytest', 'pydantic', 'yaml', 'openai'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)


def test_the_starter_suite_passes_in_an_empty_folder(pytester):
    assert main(["init"]) == 0
    result = pytester.runpytest("--verity")
    result.assert_outcomes(passed=5)
    assert result.ret == 0


def test_the_printed_command_passes_in_a_project_with_a_model(pytester, capsys):
    settings = '[tool.pytest.ini_options]\ntestpaths = ["tests"]\nverity_mode = "api"\n'
    pytester.makepyprojecttoml(settings)
    pytester.mkdir("cases").joinpath("mine.yaml").write_text("question: [")
    assert main(["init"]) == 0
    command = next(line for line in capsys.readouterr().out.splitlines() if "mock" in line)
    result = pytester.runpytest(*command.split()[1:])
    result.assert_outcomes(passed=5)
    assert result.ret == 0
    assert (pytester.path / "pyproject.toml").read_text() == settings.strip()


@pytest.mark.parametrize("before", ["", "*.png binary", "*.png binary\r\n"])
def test_init_has_pull_requests_fold_cassettes(tmp_path, before):
    attributes = tmp_path / ".gitattributes"
    if before:
        attributes.write_bytes(before.encode())
    for _ in range(2):
        assert main(["init", str(tmp_path)]) == 0
    ours = "cassettes/** linguist-generated gitlab-generated"
    assert attributes.read_text().splitlines() == [*before.splitlines(), ours]


def test_init_overwrites_nothing(tmp_path, capsys):
    starter = tmp_path / "cases" / "starter.yaml"
    starter.parent.mkdir()
    starter.write_text("mine")
    assert main(["init", str(tmp_path)]) == 0
    assert starter.read_text() == "mine"
    assert "already exists" in capsys.readouterr().out


def test_a_file_in_the_way_is_named(tmp_path, capsys):
    (tmp_path / "cases").write_text("")
    assert main(["init", str(tmp_path)]) == 2
    assert "cases: File exists" in capsys.readouterr().err


def load(*words):
    parser = argparse.ArgumentParser()
    project.add_model_arguments(parser)
    return project.load(parser.parse_args(words))


def test_the_project_is_the_one_that_pytest_finds(pytester, monkeypatch):
    pytester.makeini(
        "[pytest]\nverity_mode = api\nverity_model = from-ini\nverity_trust = confirmed\n"
        "verity_cassettes = tapes\npythonpath = src\n"
    )
    pytester.makeconftest("def verity_redact(text): return text.replace('Ada', '[name]')")
    monkeypatch.chdir(pytester.mkdir("deeper"))
    found = load()
    assert (found.root, found.cassettes) == (pytester.path, pytester.path / "tapes")
    assert (found.settings.model, found.settings.trust) == ("from-ini", "confirmed")
    assert found.hooks.redact("Ada asked") == "[name] asked"
    assert str(pytester.path / "src") in sys.path

    monkeypatch.setenv("MODEL_NAME", "from-environment")
    assert load().settings.model == "from-environment"
    assert load("--model", "from-flag").settings.model == "from-flag"


def test_a_broken_conftest_is_an_error(pytester, capsys):
    pytester.makeconftest("import no_such_module")
    with pytest.raises(SettingsError, match="could not load"):
        load()
    assert "no_such_module" in capsys.readouterr().err
