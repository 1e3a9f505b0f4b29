"""Whatever is done to a project, no case, baseline entry or invention slips past the gate.

`gate/roster.py` states the invariant for the first two. Here a plain model of the project says
what must be true of each run, after any sequence of edits, recordings, selections and updates.
"""

import json
import shutil

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from pytest_verity.plugin import confirming
from tests.plugin.conftest import EVIDENCE, QUESTION, WRONG, said

IDS = st.sampled_from("abcd")
RUNNABLE = ["cases/one.yaml", "cases/two.yml", "cases/build/three.yaml", "gold/four.yaml"]
FILES = st.sampled_from([*RUNNABLE, "cases/five.yaml.txt"])
SELECTIONS = st.tuples(
    st.sampled_from([".", "cases", "gold", "cases/build", "cases/one.yaml"]),
    st.sampled_from([(), (), ("-k", "four"), ("--ignore", "cases/two.yml")]),
)
STEPS = st.one_of(
    st.tuples(st.just("put"), IDS, FILES, st.sampled_from([EVIDENCE, WRONG])),
    st.tuples(st.just("delete"), IDS),
    st.tuples(st.just("move"), FILES, FILES),
    st.tuples(st.sampled_from(["run", "update"]), SELECTIONS),
)


class Model:
    def __init__(self, project):
        self.project = project
        self.cases = dict(zip("abcd", ((file, EVIDENCE) for file in RUNNABLE), strict=True))
        (project.path / "verity-baseline.json").unlink(missing_ok=True)

    def put(self, name, file, answer):
        self.cases[name] = file, answer

    def delete(self, name):
        self.cases.pop(name, None)

    def move(self, source, target):
        for name, (file, answer) in self.cases.items():
            if file == source:
                self.cases[name] = target, answer

    def run(self, selection):
        entries = self.entries()
        status, report = self.gate(selection)
        _, flags = selection
        judged = {case["id"]: case["outcome"] for case in report["cases"]}
        summary = " ".join([*report["notes"], *report["gate"]["reasons"]])

        for name, (file, answer) in self.cases.items():
            if name in judged:
                assert (judged[name] == "passed") is (answer == EVIDENCE)
            elif name in report["run"]["not_run"]:
                assert not report["run"]["complete"]
            elif name not in report["vanished"]:
                assert file in summary or file in flags

        for name in entries:
            if name not in self.cases:
                assert name in report["vanished"]
            elif name not in (*judged, *report["run"]["not_run"], *report["vanished"]):
                file, _ = self.cases[name]
                assert file in summary or file in flags
        for name in report["vanished"]:
            assert name not in judged
            assert status != 0
        assert status != 0 or (judged and "failed" not in judged.values())

    def update(self, selection):
        before = self.entries()
        status, report = self.gate(selection, "--verity-update-baseline")
        after = self.entries()
        judged = {case["id"] for case in report["cases"]} if status == 0 else set()
        assert judged <= after.keys()
        for name in before.keys() - judged:  # kept as it was, or dropped as vanished
            assert after.get(name) == before[name] or name in report["vanished"]
        assert after.keys() <= before.keys() | judged

    def entries(self):
        exists = (self.project.path / "verity-baseline.json").exists()
        return self.project.baseline["cases"] if exists else {}

    def gate(self, selection, *more):
        self.save()
        path, flags = selection
        return self.project.gate(path, *flags, *more).ret, self.project.report

    def save(self):
        files = {"cases/one.yaml": ""}  # each path that a run may be given has to exist
        for name, (file, answer) in self.cases.items():
            case = {"id": name, "question": QUESTION, "evidence": EVIDENCE, "answer": answer}
            line = json.dumps({**case, "expected": {"decision": "accept"}})
            files[file] = f"{files.get(file, '')}- {line}\n"
        for folder in ("cases", "gold"):
            shutil.rmtree(self.project.path / folder, ignore_errors=True)
        for folder in ("cases/build", "gold"):
            (self.project.path / folder).mkdir(parents=True)
        for file, text in files.items():
            self.project.write(file, text)


@settings(
    derandomize=True,
    max_examples=20,
    phases=["generate"],  # shrinking a failure would take thousands of pytest runs
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],  # the model resets the project
)
@given(st.lists(STEPS, min_size=3, max_size=8), SELECTIONS)
def test_every_case_is_judged_or_named_and_every_entry_is_accounted_for(project, steps, last):
    model = Model(project)
    model.update((".", ()))
    for action, *arguments in steps:
        getattr(model, action)(*arguments)
    model.run(last)


INVENTIONS = ["You also get a voucher.", "We take Bitcoin."]
SUITE_CONFTEST = """
import json, pathlib, re, pytest
from pytest_verity import Completion

def state():
    return json.loads(pathlib.Path(__file__).with_name("state.json").read_text())

def answer(question):
    return state()["says"][question[0]]

class Scripted:
    local = True

    def complete(self, request):
        asked = request.messages[-1]["content"]
        if not request.schema:
            return Completion(answer(asked.rpartition('Question: "')[2]))
        statements = re.findall(r'^(\\d+)\\. "(.*)"', asked, re.MULTILINE)
        claims = [
            {"statement": n, "spans": [1], "label": "supported" if "30" in text else "unsupported"}
            for n, text in statements
        ]
        return Completion(json.dumps({"claims": claims, "parts": [{"part": "it", "spans": [1]}]}))

def verity_provider(mode):
    return Scripted() if mode == "scripted" else None

def pytest_runtest_setup(item):
    if item.name == state()["skipped"]:
        pytest.skip()
"""
SUITE_IDS = st.sampled_from("ma")  # one is drafted by the model, and one by an app
ANY_DECISION = ["accept", "partial", "needs_info"]
CHOICES = st.sampled_from([(), (), ("cases/suite.yaml::m",), ("--deselect=cases/suite.yaml::m",)])
SAYINGS = st.sampled_from([INVENTIONS[:1], INVENTIONS, INVENTIONS[1:], []])
CHANGES = st.one_of(
    st.tuples(st.just("expect"), SUITE_IDS, st.sampled_from([[], ["A"], ["A", "F"]])),
    st.tuples(st.sampled_from(["edit", "skip"]), SUITE_IDS),
    st.tuples(st.just("use"), st.sampled_from(["one", "two", "mock"])),
)
# In each round an answer changes, and perhaps something else. It is recorded, and perhaps accepted.
ROUNDS = st.tuples(SUITE_IDS, SAYINGS, st.lists(CHANGES, max_size=1), CHOICES, st.booleans())


class Suite:
    """A project whose assistant may invent, and all that its baseline's updates have printed."""

    def __init__(self, project, monkeypatch):
        self.project, self.monkeypatch = project, monkeypatch
        self.says = dict.fromkeys("ma", EVIDENCE)
        self.evidence = dict.fromkeys("ma", EVIDENCE)
        self.grades = {name: [] for name in "ma"}
        self.printed = {name: set() for name in "ma"}
        self.skipped = None
        shutil.rmtree(project.path / "cassettes", ignore_errors=True)
        (project.path / "verity-baseline.json").unlink(missing_ok=True)
        project.write("conftest.py", SUITE_CONFTEST)
        self.use("one")
        self.update(())

    def say(self, name, inventions):
        self.says[name] = " ".join([EVIDENCE, *inventions])

    def expect(self, name, grades):
        self.grades[name] = grades

    def edit(self, name):
        self.evidence[name] += " Thank you."

    def skip(self, name):
        self.skipped = None if self.skipped == name else name

    def use(self, model):
        self.monkeypatch.setenv("LLM_MODE", "mock" if model == "mock" else "scripted")
        self.monkeypatch.setenv("MODEL_NAME", model)

    def record(self, selection):
        self.check(self.gate("--verity-rerecord", *selection))

    def update(self, selection):
        result = self.gate("--verity-record", "--verity-update-baseline", *selection)
        for case in self.project.report["cases"] if result.ret == 0 else ():
            name, known = case["id"], self.printed[case["id"]]
            self.printed[name] = {
                each
                for each in INVENTIONS
                if each in case["draft"] and (each in known or f'{name}: "{each}"' in said(result))
            }
        self.check(result)  # the same run would now be green

    def check(self, result):
        if result.ret != 0:
            return
        report = self.project.report
        assert (report["mode"], report["model"]) == ("scripted", self.project.baseline["model"])
        for case in report["cases"]:
            invented = {each for each in INVENTIONS if each in case["draft"]}
            assert "F" in self.grades[case["id"]] or invented <= self.printed[case["id"]]

    def gate(self, *arguments):
        cases = [
            {
                "id": name,
                "question": f"{name}: {QUESTION}",
                "evidence": self.evidence[name],
                "target": "conftest:answer" if name == "a" else None,
                "expected": {"decision": ANY_DECISION, "grade": self.grades[name]},
            }
            for name in "ma"
        ]
        self.project.write("cases/suite.yaml", json.dumps(cases))
        self.project.write("state.json", json.dumps({"says": self.says, "skipped": self.skipped}))
        return self.project.gate(*arguments)


@settings(
    derandomize=True,
    max_examples=12,
    phases=["explicit", "generate"],
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(ROUNDS, min_size=3, max_size=5), CHOICES)
@example([("a", INVENTIONS, [("edit", "a")], (), False)], ())
@example([("m", [], [("use", "two")], (), False)], ())
def test_a_green_run_has_no_invention_but_those_allowed_or_printed(
    project, monkeypatch, rounds, last
):
    # The app sends no request, so a fresh process would only take time.
    monkeypatch.setattr(confirming, "confirm_in_fresh_process", lambda *arguments: {})
    suite = Suite(project, monkeypatch)
    assert project.report["gate"]["passed"]
    for name, inventions, changes, selection, is_accepted in rounds:
        suite.say(name, inventions)
        for action, *arguments in changes:
            getattr(suite, action)(*arguments)
        suite.record(selection)
        if is_accepted:
            suite.update(selection)
    suite.check(suite.gate(*last))
