import re
import subprocess
import sys
from pathlib import Path

import pytest

from pytest_verity.gate.metrics import AMOUNTS, BUILT_IN
from pytest_verity.plugin.options import model_settings, run_options
from pytest_verity.settings import INI_SOURCES, Settings
from tests.plugin.conftest import said

DOCS = Path(__file__).parents[2] / "docs"
ENTRY = "-ppytest_verity.plugin.entry"


def rows(page, first_cell):
    """A page's table rows, by the name in their first cell."""
    lines = (DOCS / page).read_text(encoding="utf-8").splitlines()
    cells = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    return {m[1]: row for row in cells if row and (m := re.match(f"`({first_cell})", row[0]))}


def test_the_reference_has_just_the_real_flags_and_options(project):
    lines = project.pytest("--help").outlines
    real = {m[1] for line in lines if (m := re.match(r"  (--verity[\w-]*|verity_\w+)", line))}
    assert rows("reference.md", r"--verity[\w-]*|verity_\w+").keys() == real


def test_the_reference_has_the_real_variables_and_defaults(project):
    documented = rows("reference.md", r"verity_\w+")
    for name, source in INI_SOURCES.items():
        _, variable, default, _ = documented[f"verity_{name}"]
        assert variable.strip("`") == (source.variable or "")
        if default.startswith("`"):
            usual = Settings.resolve({"mode": "hf_api"} if name == "model" else {}, {}, {})
            assert source.parse(default.strip("`")) == getattr(usual, name)
    options = run_options(project.pytester.parseconfig(ENTRY))
    assert documented["verity_cassettes"][2] == f"`{options.cassettes.name}`"
    assert documented["verity_baseline"][2] == f"`{options.baseline.name}`"


def test_the_reference_has_every_metric():
    assert {metric.name for metric in BUILT_IN} <= rows("reference.md", r"\w+").keys()
    assert all(name in (DOCS / "reference.md").read_text(encoding="utf-8") for name in AMOUNTS)


def test_a_flag_beats_the_environment_which_beats_the_ini_file(project, monkeypatch):
    def model(*arguments):
        return model_settings(project.pytester.parseconfig(ENTRY, *arguments)).model

    project.ini(mode="api", model="ini")
    assert (model(), model("-o", "verity_model=override")) == ("ini", "override")
    monkeypatch.setenv("MODEL_NAME", "environment")
    assert (model(), model("--verity-model=flag")) == ("environment", "flag")


@pytest.mark.skipif(pytest.version_tuple[:2] < (9, 2), reason="an option had one type before")
def test_numbers_in_pytests_own_toml_table(project):
    project.write("pytest.toml", "[pytest]\nverity_concurrency = 9\nverity_temperature = 0.5\n")
    settings = model_settings(project.pytester.parseconfig(ENTRY))
    assert (settings.concurrency, settings.temperature) == (9, 0.5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--verity-mode=api"], "no default model"),
        (["--verity-mode=apu", "--verity-model=m"], "apu"),
        (["--verity-record", "--verity-live"], "choose one of"),
        (["--verity-prune", "--verity-live"], "touches no cassette"),
        (["--verity-html", "cases"], "needs a file"),
        (["--verity-html", "cases/shop.yaml"], "needs a file"),
        (["--verity-html", "verity-baseline.json"], "would overwrite"),
        (["-o", "verity_concurrency=0"], "verity_concurrency must be"),
        (["-o", "verity_tolerance=some"], "verity_tolerance must be"),
        (["-o", "verity_thresholds=pass_rate >= nan"], "can't read"),
        (["-o", "verity_thresholds=pas_rate >= 1"], "Did you mean pass_rate?"),
        (["-o", "verity_strict=ture"], "verity_strict must be true or false"),
        (["-o", "verity_baseline_text=digests"], "verity_baseline_text must be true or false"),
        (["-o", "verity_masks=("], "verity_masks"),
        (["-o", "verity_target=app"], "verity_target"),
    ],
)
def test_a_bad_setting_exits_4(shop, arguments, message):
    result = shop.gate(*arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    assert message in said(result)
    assert "Traceback" not in said(result)


def test_an_unrelated_run_loads_only_the_entry_point(project):
    project.ini(mode="nonsense", thresholds="nonsense")
    project.write(
        "test_alone.py",
        "import sys\n"
        "def test_modules():\n"
        "    heavy = {'pydantic', 'yaml', 'openai', 'huggingface_hub', 'vcr', 'tabulate'}\n"
        "    assert not heavy & sys.modules.keys()\n"
        "    assert sum(name.startswith('pytest_verity') for name in sys.modules) == 5\n",
    )
    done = subprocess.run([sys.executable, "-m", "pytest", ENTRY], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
