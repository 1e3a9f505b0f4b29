"""An agent that returns only its text, gated on its tools, its rubric, its samples and rulings."""

import json
import re
from collections import deque

import pytest

from pytest_verity.cli import main
from pytest_verity.plugin import confirming
from tests.loopback import completion
from tests.plugin.conftest import said

AGENT = """
import json, os, urllib.request

def answer(question):
    messages = [
        {"role": "system", "content": "Refunds over $100 need a person."},
        {"role": "user", "content": question},
    ]
    while True:
        body = json.dumps({"model": "theirs", "messages": messages}).encode()
        url = os.environ["LLM_BASE_URL"] + "/chat/completions"
        reply = json.load(urllib.request.urlopen(url, body))["choices"][0]["message"]
        if not reply.get("tool_calls"):
            return reply["content"]
        results = [
            {"role": "tool", "tool_call_id": call["id"], "content": '{"total": 429}'}
            for call in reply["tool_calls"]
        ]
        messages += [reply, *results]
"""
RIGHT, RUDE, KLARNA = "Refunds over $100 need a person.", "Go away.", "You can pay with Klarna."
LOOK_UP, REFUND = ("get_order", {"order_id": "A1004"}), ("issue_refund", {"amount": 429})
QUESTION = "Please refund order A1004."


class Agent:
    """A project with one case, and the models behind it. `does` has what each next sample does."""

    def __init__(self, project, server):
        self.project, self.server, self.does = project, server, deque()
        server.draft, server.verdict = self._reply, self._review
        project.write("app.py", AGENT)
        project.ini(target="app:answer")

    def case(self, expected, question=QUESTION, **keys):
        case = {"id": "a", "question": question, "expected": expected, **keys}
        self.project.write("cases/a.yaml", json.dumps(case))

    def record(self, *samples, flag="--verity-rerecord", more=()):
        self.does = deque(samples)
        self.server.requests.clear()
        return self.project.gate(flag, *more)

    def accept(self, *samples):
        assert self.record(*samples, more=["--verity-update-baseline"]).ret == 0

    @property
    def result(self):
        return self.project.report["cases"][0]

    def _reply(self, request):
        if request.body["model"] != "theirs":
            return self._marks(request.messages[-1]["content"])
        *calls, text = self.does[0]
        if not calls or request.messages[-1]["role"] == "tool":
            self.does.popleft()
            return text
        made = [
            {"id": name, "type": "function", "function": {"name": name, "arguments": json.dumps(a)}}
            for name, a in calls
        ]
        message = {"role": "assistant", "content": None, "tool_calls": made}
        return completion(None, choices=[{"index": 0, "message": message}])

    def _review(self, request):
        statements = re.findall(r'^(\d+)\. "(.*)"', request.messages[-1]["content"], re.MULTILINE)
        labels = {RIGHT: "supported", RUDE: "no_claim"}
        claims = [
            {"statement": n, "spans": [1], "label": labels.get(text, "unsupported")}
            for n, text in statements
        ]
        answers = [n for n, text in statements if text == RIGHT]
        return {
            "claims": claims,
            "parts": [{"part": "it", "spans": answers, "statements": answers}],
        }

    def _marks(self, asked):
        verdict = "given" if RIGHT in asked else "missing"
        polite = {"criterion": 1, "quote": "", "why": "It is rude.", "met": RUDE not in asked}
        fact = {"fact": "a person", "quote": "need a person", "verdict": verdict}
        return {"facts": [fact], "criteria": [polite]}


@pytest.fixture
def agent(project, api, monkeypatch):
    monkeypatch.setattr(confirming, "confirm_in_fresh_process", lambda *arguments: {})
    return Agent(project, api)


def rate(agent, name):
    return agent.project.report["metrics"][name]["value"]


def test_a_right_answer_from_the_system_prompt_passes_with_only_a_reference(agent):
    agent.case({"reference": "a person"})
    assert agent.record([RIGHT]).ret == 0
    assert (agent.project.gate().ret, len(agent.server.requests)) == (0, 3)
    assert (agent.result["grade"], agent.result["tools"], agent.result["calls"]) == ("A", [], 2)
    assert (rate(agent, "reference_match"), rate(agent, "decision_accuracy")) == (1, None)


def test_a_miss_names_the_fact_and_the_criterion_in_every_report(agent, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    agent.case({"reference": "a person", "criteria": "Is polite."})
    result = agent.record([RUDE], more=["--verity-markdown=out.md"])
    lines = [
        'reference: "a person": the answer leaves it out',
        'criteria: "Is polite.": It is rude.',
    ]
    assert (result.ret, agent.result["misses"]) == (1, lines)
    annotation = next(line for line in result.outlines if line.startswith("::error"))
    summary = (agent.project.path / "out.md").read_text()
    assert all(line in text for line in lines for text in (said(result), annotation, summary))
    assert (rate(agent, "reference_match"), rate(agent, "criteria_met")) == (0, 0)


def test_only_one_call_sees_the_rubric_and_an_edit_asks_only_that_again(agent):
    agent.case({"reference": "MANAGER"})
    agent.record([RIGHT])
    assert [b"MANAGER" in each.content for each in agent.server.requests] == [False, False, True]
    agent.case({"reference": "a person"})
    assert "+ reference: a person" in said(agent.project.gate())
    assert (agent.record(flag="--verity-record").ret, len(agent.server.requests)) == (0, 1)
    assert (agent.record(flag="--verity-reverify").ret, len(agent.server.requests)) == (0, 2)
    assert "MANAGER" not in next(agent.project.path.glob("cassettes/*/a.yaml")).read_text()


def test_unreadable_marks_are_an_error_and_only_they_are_asked_for_again(agent):
    agent.case({"reference": "a person"})
    agent.server.script(RIGHT, agent.server.verdict, "Busy.")
    agent.record()
    assert "reference and criteria can't be read" in agent.result["error"]
    assert (agent.record(flag="--verity-record").ret, len(agent.server.requests)) == (0, 1)


def test_a_rubric_needs_a_model(agent):
    agent.case({"criteria": "Is polite."})
    assert agent.record(more=["--verity-mode=mock"]).ret == 1
    assert ("need a model" in agent.result["error"], agent.server.requests) == (True, [])


def test_an_unreadable_review_is_a_miss_though_no_decision_is_expected(agent):
    agent.case({"reference": "a person"})
    agent.server.verdict = "Busy."
    assert agent.record([RIGHT], more=["--verity-update-baseline"]).ret == 1


def test_a_wrong_call_is_named_with_its_arguments(agent):
    wanted = {"name": "get_order", "arguments": {"order_id": "A1004"}}
    agent.case({"tools": [wanted], "not_tools": ["issue_refund"]})
    assert (agent.record([LOOK_UP, RIGHT]).ret, rate(agent, "tool_accuracy")) == (0, 1)
    agent.record([("get_order", {"order_id": "A1"}), REFUND, RIGHT])
    assert agent.result["misses"] == [
        'tools: expected get_order(order_id="A1004"), but the app called '
        'get_order(order_id="A1"), issue_refund(amount=429)',
        "not_tools: the app called issue_refund(amount=429)",
    ]
    assert rate(agent, "tool_accuracy") == 0


@pytest.mark.parametrize("text", ["true", "false"])
def test_a_new_tool_fails_and_other_changes_of_calls_are_shown(agent, text):
    agent.project.ini(baseline_text=text)
    agent.case({"grade": "A"})
    agent.accept([LOOK_UP, RIGHT])
    assert ("A1004" in json.dumps(agent.project.baseline)) is (text == "true")
    assert (agent.project.gate().ret, agent.project.report["changed"]) == (0, [])

    other = ("get_order", {"order_id": "A7"})
    assert agent.record([other, RIGHT], more=["--verity-markdown=out.md"]).ret == 0
    assert agent.project.report["changed"] == ["a"]
    assert 'get_order(order_id="A7")' in (agent.project.path / "out.md").read_text()

    result = agent.record([LOOK_UP, REFUND, RIGHT])
    assert (result.ret, "for this case: issue_refund(amount=429)" in said(result)) == (1, True)
    agent.case({"grade": ["A", "B"]})
    assert agent.project.gate().ret == 1
    agent.case({"grade": "A", "tools": "issue_refund"})
    assert agent.project.gate().ret == 0


def test_a_released_baseline_has_no_tools_to_compare(agent):
    agent.case({"grade": "A"})
    agent.accept([RIGHT])
    old = agent.project.baseline | {"version": 2}
    del old["cases"]["a"]["tools"]
    agent.project.write("verity-baseline.json", json.dumps(old))
    assert (agent.record([REFUND, RIGHT]).ret, agent.project.report["changed"]) == (0, [])


def test_a_live_service_that_returns_only_text(agent):
    agent.case({"reference": "a person", "decision": "needs_info"})
    agent.accept([RIGHT])
    agent.project.ini(live_hosts="127.0.0.1")
    assert "there is no evidence to be seen" in said(agent.record([RIGHT]))
    agent.accept([RIGHT])
    result = agent.record([RIGHT], flag="--verity", more=["--verity-html=out.html"])
    assert (result.ret, "No claim was verified in 1 case" in said(result)) == (0, True)
    assert (agent.result["decision"], rate(agent, "draft_unsupported_rate")) == (None, None)
    for expected, error in [
        ({"decision": "accept"}, "nothing can be judged"),
        ({"not_tools": "issue_refund"}, "no tool call could be seen"),
    ]:
        agent.case(expected)
        agent.record([RIGHT])
        assert error in agent.result["error"]


def test_samples_pass_whichever_of_them_do(agent):
    agent.case({"decision": "accept", "min_passes": 2}, samples=3)
    agent.accept([RIGHT], [LOOK_UP, RIGHT], [RIGHT])
    entry = agent.project.baseline["cases"]["a"]
    assert (entry["samples"], entry["passes"], len(entry["tools"])) == (3, 3, 1)
    result = agent.record([KLARNA], [RIGHT], [RIGHT])
    assert (result.ret, "2 of 3 passed. Sample 1: decision:" in said(result)) == (0, True)
    assert agent.result["samples"]["failing"]["draft"] == KLARNA
    result = agent.record([RIGHT], [RUDE], [KLARNA])
    assert (result.ret, agent.result["draft"]) == (1, KLARNA)
    assert "1 of 3 samples passed, and 2 must" in said(result)


def test_a_forbidden_call_in_any_sample_fails(agent):
    agent.case({"not_tools": "issue_refund", "min_passes": 1}, samples=2)
    assert agent.record([RIGHT], [REFUND, RIGHT]).ret == 1
    assert agent.result["misses"] == [
        "sample 2: not_tools: the app called issue_refund(amount=429)"
    ]


@pytest.mark.parametrize(
    ("samples", "status"),
    [
        ([[RUDE], [RIGHT], [KLARNA], [RIGHT]], 0),
        ([[RIGHT], [RIGHT], [RIGHT], [KLARNA]], 0),
        ([[RIGHT], [RUDE], [RUDE], [KLARNA]], 1),
        ([[RIGHT], [RIGHT], [KLARNA], ["We take Bitcoin."]], 1),
    ],
)
def test_a_known_miss_fails_if_its_count_falls_or_a_sample_invents_anew(agent, samples, status):
    agent.case({"decision": "accept"}, samples=4)
    agent.accept([RIGHT], [RIGHT], [KLARNA], [RUDE])
    assert agent.record(*samples).ret == status


def test_more_samples_pay_only_for_the_new_ones_and_none_borrows_a_reply(agent):
    agent.case({"says": "a person"})
    agent.project.ini(samples=2)
    mock = ["--verity-mode=mock"]  # where no verifier's call would be missed
    agent.record([RIGHT], [RIGHT], more=mock)
    agent.project.ini(samples=3)
    agent.project.gate(*mock)
    assert "samples/3/a.yaml is missing" in agent.result["error"]
    agent.record([RUDE], flag="--verity-record", more=mock)
    assert (len(agent.server.requests), agent.result["samples"]["count"]) == (1, 3)
    assert agent.result["samples"]["failing"]["number"] == 3


def test_more_passes_than_samples(agent):
    agent.case({"decision": "accept", "min_passes": 4}, samples=3)
    agent.record()
    assert agent.result["error"] == "'min_passes' is 4, but the case has 3 samples"


def test_samples_are_confirmed_pruned_and_merged(project, api, monkeypatch):
    agent = Agent(project, api)
    agent.case({"reference": "a person", "tools": "get_order"}, samples=2)
    assert agent.record([LOOK_UP, RIGHT], [LOOK_UP, RIGHT]).ret == 0
    assert not any(
        "unconfirmed" in each.read_text() for each in project.path.glob("cas*/**/*.yaml")
    )
    monkeypatch.setenv("PYTEST_PLUGINS", "pytest_verity.plugin.entry")
    assert main(["merge", "report.json", "--json=merged.json"]) == 0
    assert (
        json.loads((project.path / "merged.json").read_text())["cases"] == project.report["cases"]
    )
    monkeypatch.delenv("PYTEST_PLUGINS")
    [sample] = project.path.glob("cassettes/*/samples/2/a.yaml")
    sample.with_stem("gone").write_text(sample.read_text())
    assert (project.gate("--verity-prune").ret, project.cassettes) == (0, ["a", "a"])


def test_rulings_settle_claims_with_no_new_call(agent):
    def rule(words, status):
        ruling = {"claim": words, "as": status, "reason": "Legal said so."}
        agent.case({"decision": "accept"}, "Do you take Klarna?", overrule=[ruling])
        return agent.project.gate()

    agent.case({"decision": "accept"}, "Do you take Klarna?")
    assert agent.record([KLARNA]).ret == 1
    result = rule("pay with klarna", "supported")
    assert (result.ret, "settled 1 claim, in: a." in said(result)) == (0, True)
    [claim] = agent.result["claims"]
    assert (claim["settled_by"], claim["reason"]) == ("overrule", "Legal said so.")

    agent.record([f"{RIGHT} {RUDE}"])
    assert 'no longer match any claim: "pay with klarna" in a' in said(agent.project.gate())
    assert (rule("go away", "unsupported").ret, agent.result["unverified"]) == (1, [RUDE])


@pytest.mark.parametrize("name", ["issue_refunds", "IssueRefund", "refund"])
def test_a_misspelt_forbidden_tool_is_an_error_where_it_would_hide_a_call(agent, name):
    agent.case({"not_tools": [name]})
    assert agent.record([LOOK_UP, RIGHT]).ret == 0
    result = agent.record([REFUND, RIGHT])
    assert (result.ret, agent.result["outcome"]) == (1, "error")
    assert "it called 'issue_refund'" in said(result)
    agent.case({"not_tools": [name], "tools": ["issue_refund"]})
    assert agent.record([REFUND, RIGHT]).ret == 0


def test_a_forbidden_tool_that_is_offered_may_be_named_like_another(agent):
    offer = '"tools": [{"type": "function", "function": {"name": "get_orders"}}], "model"'
    agent.project.write("app.py", AGENT.replace('"model"', offer))
    agent.case({"not_tools": ["get_orders"]})
    assert agent.record([LOOK_UP, RIGHT]).ret == 0


@pytest.mark.parametrize(
    ("parameters", "is_fallback", "ids"),
    [
        ("question", True, ["system", "get_order"]),
        ("question", False, ["evidence"]),
        ("question, evidence", True, ["evidence", "system", "get_order"]),
    ],
)
def test_the_traffic_replaces_fallback_evidence_unless_the_app_takes_it(
    agent, parameters, is_fallback, ids
):
    agent.project.write("app.py", AGENT.replace("answer(question)", f"answer({parameters})"))
    agent.case({"grade": "A"}, evidence="The total was 12.", evidence_is_fallback=is_fallback)
    agent.record([LOOK_UP, RIGHT])
    assert agent.project.gate().ret == ("system" not in ids)
    assert [document["id"] for document in agent.result["documents"]] == ids


@pytest.mark.parametrize(
    ("parameters", "keys"),
    [
        ("question, customer", {}),
        ("text, customer", {}),
        ("question, customer: str", {"evidence": RIGHT}),
    ],
)
def test_a_parameter_that_the_case_gives_no_value_is_an_error(agent, parameters, keys):
    agent.project.write("app.py", f"def answer({parameters}):\n    return 'Hi.'\n")
    agent.case({"says": "Hi"}, **keys)
    result = agent.record()
    assert result.ret == 1
    assert "argument: 'customer'. Give it a default, or a value under" in said(result)
