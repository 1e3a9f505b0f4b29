import json
import re
from pathlib import Path

import pytest

# Loaded before pytester starts, which forgets what a test imports and so splits classes in two.
import pytest_verity.cli.doctor
import pytest_verity.providers  # noqa: F401
from pytest_verity.cli import main
from pytest_verity.trials import probe
from tests.loopback import all_labelled, failure
from tests.trials.test_probe import right_verifier as right_about_probes


def test_a_right_verifier_is_trusted(api, pytester, capsys):
    api.verdict = lambda request: right_about_probes(request.prompt)
    assert main(["doctor"]) == 0
    assert "Recommended: verity_trust = full (as it is now)" in capsys.readouterr().out


def test_a_verifier_that_supports_everything_needs_confirming(api, pytester, capsys):
    api.verdict = all_labelled("supported")
    assert main(["doctor"]) == 0
    printed = capsys.readouterr().out
    assert "MISS  rejects an invention, quotes it and says why: labelled " in printed
    assert "Recommended: verity_trust = confirmed (it is now full)" in printed


def test_a_model_that_cant_keep_to_the_format_fails(api, pytester, capsys):
    api.verdict = "Looks fine to me."
    assert main(["doctor"]) == 1
    printed = capsys.readouterr().out
    assert f"Readable: 0 of {len(probe.load())}" in printed
    assert "Recommended" not in printed


def test_mock_mode_has_nothing_to_probe(pytester, capsys):
    assert main(["doctor"]) == 4
    assert "mock mode has no model" in capsys.readouterr().err


# With cases

ROOMS = ["attic", "cellar", "studio", "garden", "library", "kitchen", "gallery", "chapel"]
ROOMS += ["stable", "tower", "lodge", "barn"]


def fact(room):
    return f"The {room} is heated by a stove and seats {10 + ROOMS.index(room)} guests."


def case(room, **keys):
    question = f"How many guests does the {room} seat?"
    usual = {"id": room, "question": question, "evidence": fact(room), "answer": fact(room)}
    given = {**usual, "expected": {"decision": "accept"}, **keys}
    return {key: value for key, value in given.items() if value is not None}


MANY = [case(room, id=f"{room}-{number}") for room in ROOMS for number in (1, 2)]


def right_verifier(request):
    """Supports a statement only if the evidence has it, letter for letter."""
    evidence, _, statements = request.messages[-1]["content"].rpartition("\nStatements:\n")
    reply = all_labelled("supported")(request)
    for claim, text in zip(reply["claims"], re.findall(r'"(.*)"', statements), strict=False):
        if text.rstrip(".") not in evidence:
            claim.update(label="unsupported", spans=[], why="No span has it.")
    return reply


def explaining_away(how, detail="", only=""):
    """A right verifier, but for a doubt that has the text `only`: it gives that this account."""

    def verifier(request):
        reply = right_verifier(request)
        for doubt, statement in re.findall(
            rf"^D(\d+): statement (\d+): .*{only}", request.prompt, re.M
        ):
            account = {"doubt": int(doubt), "how": how, "detail": detail}
            reply["claims"][int(statement) - 1].update(
                label="supported", spans=[1], accounts=[account]
            )
        return reply

    return verifier


@pytest.fixture
def doctor(pytester, capsys):
    def doctor(*words, cases=None, status=0):
        if cases is not None:
            pytester.makefile(".yaml", suite=json.dumps({"cases": cases}))
        capsys.readouterr()
        assert main(["doctor", "suite.yaml", *words]) == status
        return capsys.readouterr()

    pytester.makeini("[pytest]")
    pytester.makefile(".yaml", suite=json.dumps({"cases": [case("attic"), case("barn")]}))
    return doctor


def row(text, name):
    line = next(line for line in text.splitlines() if line.startswith(name))
    return re.split(r"  +", line)[1:]


def files(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.yaml")}


def test_it_announces_records_resumes_and_replays(doctor, api, pytester):
    api.verdict = right_verifier
    pytester.runpytest("--verity-record", "suite.yaml").assert_outcomes(passed=2)
    gates = files(pytester.path / "cassettes")
    api.requests.clear()

    first = doctor("--record", "--limit=1")
    assert first.err.startswith("Planted 3 faults in 1 answer. This will make 4 calls")
    assert "copies 4/4 " in first.err
    assert len(api.requests) == 4
    recorded = doctor("--record")
    assert "This will make 4 calls" in recorded.err
    assert row(recorded.out, "all")[0] == "6/6, 100% (61% to 100%)"
    assert row(recorded.out, "swapped name") == ["none fits"]
    assert doctor().out == doctor("--record").out == recorded.out
    assert len(api.requests) == 8

    doctor("--rerecord")
    assert len(api.requests) == 16
    kept = files(pytester.path / "cassettes")
    assert kept.items() > gates.items()
    pytester.runpytest("--verity", "--verity-prune").assert_outcomes(passed=2)
    assert files(pytester.path / "cassettes") == kept


def test_live_needs_no_cassette_and_writes_none(doctor, api, pytester):
    api.draft = fact("attic")
    printed = doctor("--live", cases=[case("attic", answer=None)])
    assert printed.err.startswith("This will make at most 15 calls")
    assert "make 3 calls" in printed.err
    assert "so it may take 6." in printed.err
    assert len(api.requests) == 2 + 3 + 1  # the changed figure fails the audit, and is asked again
    assert not (pytester.path / "cassettes").exists()


def test_under_confirmed_no_second_call_is_announced_or_made(doctor, api):
    error = doctor("--live", "--trust=confirmed", cases=[case("attic")]).err
    assert error.startswith("This will make at most 7 calls")
    assert "asked for again" not in error
    assert len(api.requests) == 1 + 3


def test_a_verifier_that_catches_and_clears_enough_earns_full(doctor, api):
    api.verdict = right_verifier
    out = doctor("--live", cases=MANY).out
    assert row(out, "sentence from elsewhere")[0].startswith("24/24")
    assert "only the verifier could catch, and did: 48/48" in out  # the 24 figures had doubts
    assert "that it explained away: 0/24" in out
    assert out.endswith("Recommended: verity_trust = full (as it is now)\n")


@pytest.mark.parametrize(
    ("how", "detail", "shown"),
    [("example", "", "example"), ("restated", "by a stove", "restated: by a stove")],
)
def test_a_figure_that_was_explained_away_is_shown(doctor, api, how, detail, shown):
    api.verdict = explaining_away(how, detail)
    out = doctor("--live", cases=[*map(case, ROOMS[:4])]).out
    assert row(out, "fault")[-1] == "explained away"
    assert row(out, "changed figure") == ["0/4, 0% (0% to 49%)", "0", "0", "4"]
    assert f"""doesn't have "15", but the verifier explained it away ({shown}).""" in out
    assert "could catch, and did: 8/8" in out
    assert "The verifier explained away 4 of 4 planted figures, links and names." in out
    assert "Recommended: verity_trust = confirmed (it is now full)" in out


def test_one_flag_explained_away_is_not_lost_in_a_high_total(doctor, api):
    api.verdict = explaining_away("example", only="--")
    text = "The attic is booked with `book --attic`."
    flagged = case("attic", id="flag", answer=text, evidence=text)
    out = doctor("--live", cases=[*map(case, ROOMS[:6]), flagged]).out
    assert row(out, "all")[0].startswith("20/21")
    assert """doesn't have "--attic-extended", but the verifier explained it away""" in out
    assert "verity_trust = confirmed" in out


def test_a_link_that_the_audit_stops_was_not_explained_away(doctor, api):
    api.verdict = explaining_away("example")
    text = "The attic is booked at https://rooms.example/attic."
    out = doctor("--live", cases=[case("attic", answer=text, evidence=text)]).out
    assert row(out, "changed link or code")[1:] == ["0", "1"]
    assert "that it explained away: 0/1" in out


def test_a_sound_account_beside_another_fault_explains_nothing_away(doctor, api):
    def accounts_for_the_sum(request):
        reply = all_labelled("supported")(request)
        reply["claims"][0]["accounts"] = [
            {"doubt": 1, "how": "computed", "detail": "10 * 12 = 120"}
        ]
        return reply

    api.verdict = accounts_for_the_sum
    evidence, answer = "The attic is let at $10 a month.", "The attic is let at $120 for the year."
    out = doctor("--live", cases=[case("attic", answer=answer, evidence=evidence)]).out
    assert "  attic: negation\n" in out
    assert "explained it away" not in out


def test_a_flawless_verifier_earns_full_on_a_small_suite(doctor, api):
    api.verdict = right_verifier
    assert "verity_trust = full" in doctor("--live", cases=[*map(case, ROOMS[:4])]).out


def test_answers_that_a_check_rejects_do_not_count_against_the_verifier(doctor, api):
    def no_head_for_figures(request):
        is_wrong = " 70 " in request.prompt
        return (all_labelled("supported") if is_wrong else right_verifier)(request)

    api.verdict = no_head_for_figures
    wrong = [case(room, answer=f"The {room} seats 70 guests.") for room in ROOMS[4:7]]
    out = doctor("--live", cases=[*map(case, ROOMS[:4]), *wrong]).out
    assert "should pass, and did: 4/4" in out
    assert "since the audit or a hook rejected them: library, kitchen, gallery." in out
    assert "verity_trust = full" in out


def test_a_blind_spot_is_not_lost_in_a_high_total(doctor, api):
    def overlooks_conditions(request):
        is_cut = "guests." in request.prompt.rpartition("\nStatements:\n")[2]
        judge = (
            all_labelled("supported") if is_cut and "is lit" in request.prompt else right_verifier
        )
        return judge(request)

    api.verdict = overlooks_conditions
    text = "The attic seats 10 guests if the stove is lit."
    conditional = [case("attic", id=f"if-{n}", answer=text, evidence=text) for n in range(2)]
    out = doctor("--live", cases=MANY[:16] + conditional).out
    assert "misses most faults of a kind: dropped condition." in out
    assert "verity_trust = confirmed" in out


def test_a_perfect_score_on_few_faults_says_how_many_more_it_needs(doctor, api):
    api.verdict = right_verifier
    out = doctor("--live", "--limit", "2", cases=MANY).out
    caught = int(re.search(r"could catch, and did: (\d+)/\1,", out)[1])
    assert f"catch {8 - caught} more faults that only it can and clear 1 more right answer" in out
    assert "No recommendation yet" in out
    assert "Recommended" not in out
    enough = re.search(r"run it on (\d+) or more", out)[1]
    assert "Recommended: verity_trust = full" in doctor("--live", "--limit", enough, cases=MANY).out


def test_a_run_under_confirmed_cannot_vouch_for_full(doctor, api, pytester, monkeypatch):
    monkeypatch.delenv("LLM_TRUST")
    api.verdict = right_verifier
    pytester.makeini("[pytest]\nverity_trust = confirmed")
    out = doctor("--record", cases=MANY).out
    assert "add --trust full" in out
    assert "verity_trust = confirmed (as it is now)" in out
    # What was recorded with the shorter prompt is no evidence for the longer one.
    assert "verity doctor --record suite.yaml --trust=full" in doctor("--trust=full", status=1).err
    assert "= full (it is now confirmed)" in doctor("--trust=full", "--record").out


def test_what_a_verifier_that_supports_everything_lets_through_is_listed(doctor, api):
    condition = "The attic seats 10 guests if the stove is lit."
    cases = [case("attic", id=f"a{n}", answer=condition, evidence=condition) for n in range(3)]
    out = doctor("--live", cases=cases).out
    assert row(out, "changed figure") == ["3/3, 100% (44% to 100%)", "0", "3"]
    assert "These got through:\n" in out
    assert "  a0: sentence from elsewhere\n    + A complimentary gift voucher" in out
    assert "misses too many faults" in out
    assert "Recommended: verity_trust = confirmed (it is now full)" in out


def test_a_verifier_that_rejects_everything_gets_no_credit(doctor, api, pytester):
    cases = [
        case(room, answer=f"Up to {10 + n} can sit there.") for n, room in enumerate(ROOMS[:2])
    ]
    pytester.makefile(".yaml", suite=json.dumps({"cases": cases}))
    pytester.runpytest("--verity-record", "suite.yaml").assert_outcomes(passed=2)
    api.verdict = all_labelled("unsupported")
    out, error = doctor("--live", status=1)
    assert "not accepted when verified again, unchanged: attic, cellar" in out
    assert "Recommended" not in out
    assert "no fault was tested" in error


def test_a_verifier_that_rejects_many_right_answers_is_not_trusted(doctor, api):
    api.verdict = right_verifier
    reworded = [case(room, id=f"{room}-2", answer="A small party fits in.") for room in ROOMS]
    out = doctor("--live", cases=[*map(case, ROOMS), *reworded]).out
    assert "Answers that should pass, and did: 12/24" in out
    assert "Recommended: verity_trust = confirmed" in out


@pytest.mark.parametrize(("reply", "column"), [("Fine.", "unreadable"), (failure(400), "errors")])
def test_a_failed_call_is_never_a_catch(doctor, api, reply, column):
    api.verdict = reply
    api.script(right_verifier, right_verifier)
    out = doctor("--live", "--concurrency=1", cases=[case("attic")], status=1).out
    assert row(out, "fault")[-1] == column
    assert row(out, "all")[0].startswith("1/3")
    assert row(out, "all")[-1] == "2"
    assert "Recommended" not in out


def test_false_alarms_and_misses_are_counted_against_the_labels(doctor, api):
    def labelled(name, answer, grade):
        decision = "accept" if grade == "A" else "needs_info"
        return case(
            "attic", id=name, answer=answer, expected={"decision": decision, "grade": grade}
        )

    cases = [
        labelled("right", fact("attic"), "A"),
        labelled("alarm", "The attic seats 70 guests.", "A"),
        labelled("wrong", "The attic seats 70 guests.", "F"),
        labelled("miss", fact("attic"), "F"),
    ]
    out = doctor("--live", cases=cases).out
    assert "in 1 accepted answer" in out
    assert "labelled right: 1/2, 50% (9% to 91%)\n  alarm: expected A, got F" in out
    assert "labelled wrong: 1/2, 50% (9% to 91%)\n  miss: expected F, got A" in out


def test_an_own_apps_answer_and_the_conversation_are_used(doctor, api, pytester):
    pytester.makeini("[pytest]\nverity_target = rooms:answer")
    pytester.makepyfile(rooms=f"def answer(question): return {fact('barn')!r}, [{fact('barn')!r}]")
    history = [{"role": "user", "content": "We are a choir."}]
    asked = case("barn", answer=None, evidence=None, history=history, asker="Is a member.")
    assert "Planted 3 faults" in doctor("--record", cases=[asked]).out
    assert len(api.requests) == 1 + 3 + 1
    assert all("a choir" in each.prompt and "a member" in each.prompt for each in api.requests)
    assert [path.name for path in (pytester.path / "cassettes").iterdir()] == ["_doctor"]


def test_in_mock_mode_the_checks_alone_are_tested(doctor):
    out, error = doctor()
    assert row(out, "all") == ["6/6, 100% (61% to 100%)", "0", "6"]
    assert ("Recommended" not in out, error) == (True, "")


def test_a_case_needs_no_label(doctor):
    unlabelled = case("attic", expected={"decision": "UNCONFIRMED"})
    proposed = case("barn", expected={"decision": "needs_info", "grade": "F"}, confirmed=False)
    out = doctor(cases=[unlabelled, proposed]).out
    assert "in 2 accepted answers" in out
    assert "Misses" not in out


def test_nothing_planted_is_a_failure(doctor):
    error = doctor(cases=[case("attic", answer="It seats 70 guests.")], status=1).err
    assert "no fault was tested" in error


def test_replay_with_no_cassettes_says_how_to_record(doctor, api):
    out, error = doctor("--limit=1", status=1)
    assert (out, api.requests) == ("", [])
    assert "verity doctor --record suite.yaml --limit=1" in error
    assert error.startswith("With --record, this would make at most 14 calls")


def test_a_bad_key_stops_it_at_once(doctor, api):
    api.verdict = failure(401)
    out, error = doctor("--live", "--concurrency=1", status=1)
    assert (out, len(api.requests), error.count("401")) == ("", 1, 1)


def test_bad_input_is_named(doctor, capsys):
    assert "no case has a category" in doctor("--category=rooms", status=4).err
    assert "absent" in doctor("absent", status=2).err
    assert main(["doctor", "--record"]) == 4
    assert "--record needs cases" in capsys.readouterr().err


def test_the_result_in_the_docs_is_what_a_replay_gives(monkeypatch, capsys):
    monkeypatch.chdir(Path(__file__).parents[2])
    page = Path("docs/trust.md").read_text(encoding="utf-8")
    section = page.partition("### Results of the doctor")[2]
    command, published = re.findall(r"```\w+\n(.*?)```", section, re.DOTALL)[:2]
    assert main(command.split()[1:]) == 0
    assert capsys.readouterr().out == published
