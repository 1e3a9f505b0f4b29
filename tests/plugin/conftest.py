import json

import pytest

QUESTION = "Within how many days can shoes be returned?"
EVIDENCE = "Shoes can be returned within 30 days."
RIGHT = EVIDENCE
WRONG = "Shoes can be returned within 90 days."
INVENTED = "Shoes can be returned within 45 days."
UNSURE = "I don't know."

APP = """
import json, os, pathlib

def answer(question, evidence):
    case = os.environ["PYTEST_CURRENT_TEST"].partition("::")[2].removesuffix(" (call)")
    answers = json.loads(pathlib.Path(__file__).with_name("answers.json").read_text())
    said = answers.get(case, evidence[0])
    if said == "crash":
        os._exit(3)
    if said == "interrupt":
        raise KeyboardInterrupt
    if said == "raise":
        return 1 / 0
    return said
"""


class Project:
    """A user's project in a temporary folder."""

    def __init__(self, pytester):
        self.pytester = pytester
        self.path = pytester.path
        self.options = {}
        self.ini()

    def ini(self, **options):
        self.options.update(options)
        lines = [f"verity_{name} = {value}" for name, value in self.options.items()]
        self.write("pytest.ini", "\n".join(["[pytest]", "pythonpath = .", *lines]))

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")

    def cases(self, *names, file="cases/shop.yaml", **fields):
        """One case a line, each of which passes if its evidence is given as the answer."""
        expected = {"decision": "accept", "grade": "A"}
        usual = {"question": QUESTION, "evidence": EVIDENCE, "expected": expected}
        cases = [{"id": name, **usual, **fields} for name in names]
        self.write(file, "".join(f"- {json.dumps(case)}\n" for case in cases))

    def answers(self, **by_case):
        """Make the project's own app give these answers, and the evidence otherwise."""
        self.write("app.py", APP)
        self.write("answers.json", json.dumps(by_case))
        self.ini(target="app:answer", concurrency=1)  # it asks pytest which case is running

    def pytest(self, *arguments, **how):
        # The second plugin would collect this whole process's garbage several times a run.
        plugins = ["-ppytest_verity.plugin.entry", "-pno:unraisableexception"]
        return self.pytester.runpytest_inprocess(*plugins, *arguments, **how)

    def gate(self, *arguments, **how):
        return self.pytest("--verity", "--verity-json=report.json", *arguments, **how)

    def accept(self, *arguments):
        result = self.gate("--verity-update-baseline", *arguments)
        assert result.ret == 0
        return result

    @property
    def report(self):
        return json.loads((self.path / "report.json").read_text(encoding="utf-8"))

    @property
    def outcomes(self):
        return {case["id"]: case["outcome"] for case in self.report["cases"]}

    @property
    def baseline(self):
        return json.loads((self.path / "verity-baseline.json").read_text(encoding="utf-8"))

    @property
    def cassettes(self):
        return sorted(path.stem for path in self.path.glob("cassettes/**/*.yaml"))


def said(result):
    """The output, with its wrapping undone."""
    return " ".join(" ".join([*result.outlines, *result.errlines]).split())


def last_line(result):
    """The line before pytest's own count of tests."""
    return [line for line in result.outlines if line and not line.startswith(("!", "="))][-1]


@pytest.fixture
def project(pytester, monkeypatch):
    for name in ("CI", "BUILD_NUMBER"):  # with either, pytest stops trimming its lines
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("COLUMNS", "80")
    return Project(pytester)


@pytest.fixture
def shop(project):
    """Three cases, answered rightly by the project's own app, in mock mode."""
    project.cases("a", "b", "c")
    project.answers()
    return project
