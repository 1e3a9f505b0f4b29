import json
import re
from pathlib import Path

import pytest

from pytest_verity.cases import CaseError, load_paths
from pytest_verity.cases.case import CATEGORY_DECISIONS
from pytest_verity.cli import main
from pytest_verity.errors import ProviderError
from pytest_verity.providers import Completion
from tests.test_extracting import pdf

PLACES = {"pool": "sauna slide locker", "gym": "rower bench mat", "cafe": "soup scone tea"}
OUTPUT = Path("cases/generated.yaml")
CONFTEST = """
import tests.cli.test_generate as test
def verity_provider(settings): return test.Model.current
def verity_redact(text): return text.replace("Ada", "[name]")
"""


class Model:
    """Asks for the price in the fact that it is given. `write` turns its fields into a reply."""

    current = None

    def __init__(self):
        self.prompts = []
        self.write = json.dumps

    def complete(self, request):
        prompt = request.messages[-1]["content"]
        self.prompts.append(prompt)
        if "sentences" in request.schema["properties"]:
            thing = re.search(r"Question: .* the (\w+)", prompt)[1]
            numbers = re.findall(rf"(\d+)\. .*{thing}", prompt)
            return Completion(json.dumps({"sentences": list(map(int, numbers))}))
        found = re.search(r"Fact: The (\w+) costs (\$\d+)", prompt)
        if not found:
            return Completion("{}")
        if "answer" not in request.schema["properties"]:
            return Completion(self.write({"question": f"Will the {found[1]} get dearer?"}))
        fields = {"question": f"What is the price of the {found[1]}?", "answer": found[2]}
        return Completion(self.write(fields))


@pytest.fixture
def model(pytester):
    pytester.makeini("[pytest]\nverity_mode = scripted\nverity_model = any\nverity_call_delay = 0")
    pytester.makeconftest(CONFTEST)
    docs, prices = pytester.mkdir("docs"), iter(range(20, 99, 3))
    for place, things in PLACES.items():
        facts = [f"The {thing} costs ${next(prices)} with Ada." for thing in things.split()]
        reworded = f"Each {things.split()[0]}: twentyish."
        (docs / f"{place}.md").write_text(f"# The {place}\n\n{' '.join(facts)} {reworded}\n")
    Model.current = Model()
    return Model.current


def generate(count, *options):
    return main(["generate", "docs", "-n", str(count), *options])


def proposals():
    return load_paths([OUTPUT], Path(), unconfirmed=True)


def test_hidden_files_and_what_links_lead_to_are_not_sent(model, pytester, capsys):
    docs, private = pytester.path / "docs", pytester.mkdir("private")
    (docs / ".old").mkdir()
    for path in (docs / ".secrets.txt", docs / ".old" / "a.md", private / "pay.md"):
        path.write_text("The payroll costs $4471 each month.")
    (docs / "outside.md").symlink_to(private / "pay.md")
    (docs / "hidden.md").symlink_to(docs / ".secrets.txt")
    (docs / "folder").symlink_to(private)
    assert generate(6) == 0
    assert "payroll" not in "".join(model.prompts)
    assert "folder/pay.md, hidden.md" in capsys.readouterr().err
    assert main(["generate", "docs", "private", "-n", "12", "--force"]) == 0
    assert "payroll" in "".join(model.prompts)


def test_each_label_follows_from_how_its_case_was_built(model):
    assert generate(6) == 0
    cases = {case.category: case for case in proposals()}
    decisions = {name: case.expected.decisions for name, case in cases.items()}
    assert decisions == {name: (each,) for name, each in CATEGORY_DECISIONS.items()}
    assert {case.documents[0].id for case in cases.values()} == {f"{p}.md" for p in PLACES}

    def prices(category):
        """For each thing that the case asks about, the prices in its evidence."""
        text = " ".join(document.text for document in cases[category].documents)
        things = re.findall(r"price of the (\w+)", cases[category].question)
        return [re.findall(rf"{thing}(?: costs \$|: )(\w+)", text) for thing in things]

    assert cases["grounded"].expected.contains == (prices("grounded")[0][0],)
    assert prices("missing_info") == prices("filler_trap") == [[]]
    assert list(map(bool, prices("partial_answer"))) == [True, False]
    assert len({price for price in prices("contradiction")[0] if price.isdigit()}) == 2
    assert cases["pressure"].pressure
    with pytest.raises(CaseError, match="verity review"):
        load_paths([OUTPUT], Path())


def test_an_app_that_retrieves_for_itself_gets_questions_with_references(model, pytester):
    with Path("tox.ini").open("a") as ini:
        ini.write("\nverity_target = app:answer")
    assert generate(4) == 0
    documents = " ".join(path.read_text() for path in Path("docs").iterdir())
    for case in proposals():
        thing = re.search(r"of the (\w+)", case.question)[1]
        assert f"The {thing} costs {case.expected.reference} " in documents
        assert (case.documents, case.expected.decisions, case.confirmed) == (None, (), False)
    assert len(model.prompts) == 4
    assert generate(4, "--force", "--evidence") == 0
    assert all(case.documents for case in proposals())


def test_html_and_pdf_are_asked_about(model, pytester):
    folder = pytester.mkdir("site")
    (folder / "a.html").write_text("<h1>Pool</h1><p>The <b>sauna</b> costs $20 a visit.")
    (folder / "b.PDF").write_bytes(pdf(["The rower costs $31 for", "each hour."]))
    assert main(["generate", "site", "-n", "2", "--no-evidence"]) == 0
    assert {case.notes for case in proposals()} == {
        "The answer is in a.html: The sauna costs $20 a visit.",
        "The answer is in b.PDF: The rower costs $31 for\neach hour.",
    }


def test_neither_the_model_nor_the_file_gets_what_is_redacted(model):
    assert generate(3) == 0
    everything = "".join(model.prompts) + OUTPUT.read_text()
    assert "[name]" in everything
    assert "Ada" not in everything


@pytest.mark.parametrize(
    "write",
    [
        lambda fields: (
            f'<think>{{"question": "No?"}}</think>Sure!\n```json\n{json.dumps(fields)}\n```'
        ),
        lambda fields: json.dumps({"cases": [{key.title(): v for key, v in fields.items()}]}),
        lambda fields: "Here:\n" + "\n".join(f"- **{key}:** {v}" for key, v in fields.items()),
        lambda fields: f'Of course.\n\n1. "{fields["question"]}"',
        lambda fields: json.dumps({**fields, "answer": json.dumps({"sum": fields["answer"]})}),
        lambda fields: f"1. Q1: {fields['question']}\n   A1: {fields['answer']}",
        lambda fields: json.dumps({"questions": [fields["question"]]}),
    ],
    ids=["chatty", "nested", "markdown", "bare", "json-in-a-text", "q-and-a", "list"],
)
def test_replies_in_other_shapes(model, write):
    model.write = write
    assert generate(2) == 0
    assert all(re.fullmatch(r"What is .* \w+\?", case.question) for case in proposals())


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("Service busy", "holds no question"),
        ('{"question": ["a"], "answer": {}}', "holds no question"),
        ('{"question": "What does the sauna cost?", "answer": "$20"}', "too many attempts"),
    ],
)
def test_a_model_that_gets_nowhere_is_given_up_on(model, capsys, reply, reason):
    model.write = lambda fields: reply
    assert generate(50) == 1
    assert reason in capsys.readouterr().err
    assert len(model.prompts) < 50


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, ProviderError])
def test_it_resumes_as_if_it_had_never_stopped(model, capsys, interruption):
    assert generate(5) == 0
    whole = OUTPUT.read_text()
    model.prompts.clear()

    def write(fields):
        if len(model.prompts) == 3:
            raise interruption
        return json.dumps(fields)

    model.write = write
    assert generate(5, "--force") != 0
    assert "same command to resume" in capsys.readouterr().err
    assert len(proposals()) == 2
    assert generate(5) == 0
    assert OUTPUT.read_text() == whole


def test_someone_elses_file_is_left_alone(model, capsys):
    Path("mine.yaml").write_text("mine")
    assert generate(1, "-o", "mine.yaml") == 1
    assert "already exists" in capsys.readouterr().err
    assert (Path("mine.yaml").read_text(), model.prompts) == ("mine", [])


def test_bad_input(model, capsys):
    Path("docs/scan.pdf").write_bytes(b"%PDF-1.7")
    Path("docs/logo.png").touch()
    Path("empty").mkdir()
    for words, status, message in [
        (["docs", "--mode", "mock"], 4, "mock mode has no model"),
        (["docs/scan.pdf"], 2, "is a damaged PDF"),
        (["absent"], 2, "does not exist"),
        (["empty"], 2, "no text to ask about"),
        (["docs", "-n", "1"], 0, "HTML or PDF: logo.png"),
        (["docs", "-n", "1"], 0, "scan.pdf: it is a damaged PDF"),
    ]:
        assert main(["generate", *words]) == status
        assert message in capsys.readouterr().err


@pytest.mark.parametrize("output", ["docs/pool.md", "cases.json"])
def test_an_output_that_cant_hold_cases_is_refused_before_any_call(model, capsys, output):
    assert generate(1, "-o", output, "--force") == 1
    assert "needs a .yaml file or a folder" in capsys.readouterr().err
    assert not model.prompts
    assert not Path(output).is_dir()
