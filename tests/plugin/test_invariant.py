"""Whatever is done to a project, no case and no baseline entry slips past the gate.

`gate/roster.py` states the invariant. Here a plain model of the project says what must be true
of each run, after any sequence of edits, moves, selections and updates.
"""

import json
import shutil

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.plugin.conftest import EVIDENCE, QUESTION, WRONG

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
