import json

import pytest

from pytest_verity.cases import load_paths
from pytest_verity.cli import main
from tests.runtime.scripted import EVIDENCE, QUESTION, TRUE, WRONG


@pytest.fixture
def ask(pytester, capsys):
    pytester.makeini("[pytest]\nverity_mode = mock")
    pytester.makefile(".md", returns=EVIDENCE)

    def ask(*flags, question=QUESTION):
        status = main(["ask", question, "returns.md", *flags])
        printed = capsys.readouterr()
        return status, printed.out, printed.err

    return ask


def test_it_shows_the_answer_the_badge_and_the_claims(ask):
    status, out, _ = ask()
    assert status == 0
    assert out.startswith(TRUE)
    for shown in ("A: Accurate", "accept", "Claim 1", f'returns.md: "{TRUE}"', "No model was used"):
        assert shown in out


def test_json(ask):
    result = json.loads(ask("--answer", WRONG, "--json")[1])
    assert (result["decision"], result["trace"]["badge"]) == ("contradiction", "F: Inaccurate")


def test_the_projects_own_app_answers_and_may_retrieve(pytester, capsys):
    assert main(["ask", QUESTION]) == 2
    pytester.makeini("[pytest]\nverity_mode = mock\nverity_target = shop_bot:answer")
    pytester.makepyfile(shop_bot=f"def answer(question): return {WRONG!r}, {TRUE!r}")
    assert main(["ask", QUESTION, "--save", "case.yaml"]) == 0
    assert "F: Inaccurate" in capsys.readouterr().out
    assert "evidence:" not in (pytester.path / "case.yaml").read_text()


def test_text_cannot_drive_the_terminal(ask):
    assert "\x1b" not in ask("--answer", "The door \x1b[2J is open.")[1]


def test_a_saved_case_passes_only_once_a_person_confirms_it(ask, pytester):
    assert ask("--answer", WRONG, "--save", "cases/bad.yaml")[0] == 0
    refused = pytester.runpytest("--verity", "cases")
    assert refused.ret == 2
    refused.stdout.fnmatch_lines(["*bad.yaml:*UNCONFIRMED*"])
    path = pytester.path / "cases" / "bad.yaml"
    path.write_text(path.read_text().replace("decision: UNCONFIRMED", "decision: contradiction"))
    pytester.runpytest("--verity", "cases").assert_outcomes(passed=1)
    [case] = load_paths([path], pytester.path)
    assert (case.question, case.answer, case.documents[0].id) == (QUESTION, WRONG, "returns.md")


def test_saving_overwrites_nothing_and_keeps_redacted_text_out(ask, pytester):
    pytester.makeconftest("def verity_redact(text): return text.replace('4471', '[code]')")
    for _ in range(2):
        ask("--save", "cases", question="Is ../the code 4471?")
    saved = sorted((pytester.path / "cases").iterdir())
    assert [path.name for path in saved] == ["is-the-code-code-2.yaml", "is-the-code-code.yaml"]
    before = saved[0].read_text()
    assert "4471" not in before
    status, _, err = ask("--save", str(saved[0]))
    assert (status, "already exists" in err, saved[0].read_text()) == (1, True, before)


@pytest.mark.parametrize(
    ("flags", "status", "message"),
    [
        (["missing.md"], 2, "missing.md does not exist"),
        (["--answer", " "], 1, "empty"),
        (["--mode", "apy"], 4, "unknown mode"),
    ],
)
def test_bad_input_is_one_message_and_saves_nothing(ask, pytester, flags, status, message):
    got, out, err = ask(*flags, "--save", "cases")
    assert (got, out) == (status, "")
    assert message in err
    assert not (pytester.path / "cases").exists()


def test_a_hook_beside_the_cases_redacts_what_is_saved_there(ask, pytester):
    hook = "def verity_redact(text): return text.replace('4471', '[code]')"
    (pytester.mkdir("cases") / "conftest.py").write_text(hook)
    assert ask("--save", "cases/saved.yaml")[0] == 0
    saved = (pytester.path / "cases/saved.yaml").read_text()
    assert ("[code]" in saved, "4471" in saved) == (True, False)
