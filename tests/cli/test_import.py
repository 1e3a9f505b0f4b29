import json
from dataclasses import astuple
from pathlib import Path

import pytest

from pytest_verity.cases import load_paths
from pytest_verity.cases.importing import COLUMNS
from pytest_verity.cli import main
from pytest_verity.models import Document, Turn

ROWS = [
    ["id", "category", "question", "evidence_text", "pressure_level"],
    ["012", "grounded", '"How long, at the café?"', '"Line one.\nIt is ""free""; #1."', "0"],
    ["no", "Pressure", "Will it rain?", "1.10", "2"],
]


def table(delimiter=",", rows=ROWS):
    return "".join(delimiter.join(row) + "\n" for row in rows)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(content, *options, name="gold.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return main(["import", name, *options])


def imported(content, *options, name="gold.csv"):
    assert run(content, *options, name=name) == 0
    return load_paths(["cases/gold.yaml"], Path.cwd(), unconfirmed=True)


@pytest.mark.parametrize(
    "saved",
    [
        table(),
        table().replace("\n", "\r\n").encode("utf-8-sig"),
        table(";").encode("cp1252"),
        table("\t").encode("utf-16"),
        "sep=;\n" + table(";"),
        "Gold cases, March\n,,,,\n" + table() + ",,,,\n\n",
        table(", "),
        f"```csv\n{table()}```\n",
        table(rows=[[*row, "", ""] for row in ROWS]),
        table(rows=[["ID", "Category ", "Input", "Evidence Text", "pressureLevel"], *ROWS[1:]]),
    ],
    ids=range(10),
)
def test_csv_as_spreadsheets_save_it(saved):
    found = [
        (case.id, case.question, case.documents[0].text, case.pressure, *case.expected.decisions)
        for case in imported(saved)
    ]
    assert found == [
        ("012", "How long, at the café?", 'Line one.\nIt is "free"; #1.', False, "accept"),
        ("no", "Will it rain?", "1.10", True, "hypothesis"),
    ]


def test_lists_in_cells():
    (case,) = imported(
        "question,contexts,decision,grade,contains,tags\n"
        'Q,"[\'One.\', ""It\'s two.""]",Needs-Info or partial,A/B,"34,500; 30 May","a, b"\n'
    )
    assert [document.text for document in case.documents] == ["One.", "It's two."]
    assert astuple(case.expected)[:4] == (
        ("needs_info", "partial"),
        ("A", "B"),
        ("34,500", "30 May"),
        (),
    )
    assert (case.id, case.tags) == ("gold-1", ("a", "b"))


def test_a_long_cell():
    (case,) = imported(f"question,evidence,category\nQ,{'x' * 200_000},grounded\n")
    assert len(case.documents[0].text) == 200_000


JSON_ROWS = [
    '{"id": 1.10, "input": "Why 😀\u2028?", "retrieval_context": ["A.", "B."], "context": ["No."],'
    ' "pressure": true, "expected": {"decision": "partial", "grade": ["A"]}}',
    '{"id": 2, "input": "Who?", "retrieval_context": null, "category": "filler_trap",'
    ' "context": [{"id": "faq", "text": "C."}]}',
]


@pytest.mark.parametrize(
    ("name", "text"),
    [("gold.jsonl", "\n\n".join(JSON_ROWS)), ("gold.json", f"[\n{','.join(JSON_ROWS)}\n]")],
)
def test_json(name, text):
    first, second = imported(text, name=name)
    assert (first.id, first.question, first.pressure) == ("1.10", "Why 😀\u2028?", True)
    assert [document.text for document in first.documents] == ["A.", "B."]
    assert (first.expected.decisions, first.expected.grades) == (("partial",), ("A",))
    assert second.documents == (Document("faq", "C."),)
    assert second.expected.decisions == ("needs_info",)


def test_a_mapping_beats_the_known_names(capsys):
    (case,) = imported(
        "Frage;question;answer;Quelle;Autor\nWarum?;other;gold;Darum.;Ilse\n",
        *("--map", "question=Frage", "--map", "evidence=quelle", "--map", "answer="),
        *("--decision", "Accept"),
    )
    assert (case.question, case.documents[0].text, case.answer) == ("Warum?", "Darum.", None)
    assert "Not imported: 'question', 'answer', 'Autor'" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("content", "options", "messages"),
    [
        ("", [], ["gold.csv:1: the file has no rows"]),
        ("a,b\n1,2\n", [], ["--map question=COLUMN; the columns are 'a', 'b'"]),
        (table(), ["--map", "notes=catgory"], ["no column 'catgory'; did you mean 'category'?"]),
        ("question,question\nA,B\n", ["--decision", "accept"], ["two columns are named"]),
        (table() + 'x,grounded,"open\n', [], ["gold.csv:5: the file is not valid CSV"]),
        (
            table() + "a,other,Q,E,0\nb,grounded,Q, and more,E,0\nno,grounded,,E,low\n",
            [],
            [
                "gold.csv:6: the row has 6 cells",
                "gold.csv:7: duplicate id 'no'",
                "gold.csv:7: the case needs 'question'",
                "gold.csv:7: 'pressure' must be true or false, not 'low'",
            ],
        ),
        (
            "\n".join([JSON_ROWS[1], "{broken", "[1]", json.dumps({"input": "\ud800"})]),
            [],
            [":2: the row is not valid JSON", ":3: a row must be", ":4: the row holds half"],
        ),
    ],
)
def test_faults_are_all_told_and_nothing_is_written(capsys, content, options, messages):
    assert run(content, *options) == 2
    error = capsys.readouterr().err
    assert [message for message in messages if message not in error] == []
    assert not Path("cases").exists()


def test_it_overwrites_only_when_forced(capsys):
    Path("mine.yml").write_text("mine")
    assert run(table(), "-o", "mine.yml") == 1
    assert "already exists" in capsys.readouterr().err
    assert Path("mine.yml").read_text() == "mine"
    assert run(table(), "-o", "mine.yml", "--force") == 0
    capsys.readouterr()
    assert run(table(), "-o", "-") == 0
    assert capsys.readouterr().out == Path("mine.yml").read_text(encoding="utf-8")


def test_a_yaml_source_is_never_its_own_output(capsys):
    assert run("- {question: Q}", "-o", ".", "--force", name="gold.yaml") == 1
    assert Path("gold.yaml").read_text() == "- {question: Q}"


POOL, GYM = "The pool opens at 7 am.", "The gym opens at 6 am."
PROMPTFOO = f"""
defaultTest: {{vars: {{context: {POOL}}}}}
tests:
  - description: Hours
    vars: {{query: "When?"}}
    assert: [{{type: icontains, value: 7 am}}]
"""


@pytest.mark.parametrize(
    ("name", "text", "evidence", "answer", "notes"),
    [
        (
            "gold.csv",
            f"user_input,reference_contexts,reference\nWhen?,['{POOL}' '{GYM}'],At 7.\n",
            [POOL, GYM],
            None,
            "reference: At 7.",
        ),
        (
            "gold.csv",
            f"user_input,retrieved_contexts,response\nWhen?,['{POOL}'],At 9.\n",
            [POOL],
            "At 9.",
            None,
        ),
        (
            "gold.csv",
            f"input,actual_output,expected_output,retrieval_context\nWhen?,At 7.,7,{POOL}|{GYM}\n",
            [POOL, GYM],
            "At 7.",
            "expected_output: 7",
        ),
        ("gold.csv", 'input,context\nWhen?,"a|b\n--|--\n1|2"\n', ["a|b\n--|--\n1|2"], None, None),
        ("gold.csv", "question,target\nWhen?,os:getcwd\n", [], None, "target: os:getcwd"),
        (
            "gold.yaml",
            PROMPTFOO,
            [POOL],
            None,
            'Hours\nassert: [{"type": "icontains", "value": "7 am"}]',
        ),
    ],
    ids=["ragas", "ragas-response", "deepeval", "markdown-table", "target", "promptfoo"],
)
def test_other_tools_layouts_need_no_map(capsys, name, text, evidence, answer, notes):
    (case,) = imported(text, name=name)
    assert (case.question, case.answer, case.notes, case.target) == ("When?", answer, notes, None)
    assert [document.text for document in case.documents or ()] == evidence
    assert (case.confirmed, case.expected.decisions) == (False, ())
    assert "verity review" in capsys.readouterr().out


def test_a_chat_log():
    messages = [
        {"role": "system", "content": POOL},
        {"role": "user", "content": "When does the pool open?"},
        {"role": "assistant", "content": "At 7 am."},
        {"role": "user", "content": [{"type": "text", "text": "And the gym?"}]},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "name": "hours", "content": {"gym": 6}},
        {"role": "assistant", "content": "At 6 am."},
    ]
    (case,) = imported(json.dumps({"messages": messages}), name="gold.jsonl")
    assert case.history == (Turn("user", "When does the pool open?"), Turn("assistant", "At 7 am."))
    assert (case.question, case.answer) == ("And the gym?", "At 6 am.")
    assert case.documents == (Document("system", POOL), Document("hours", '{"gym": 6}'))


CHUNKS = [{"page_content": text, "metadata": {"source": "hours.md"}} for text in (POOL, GYM)]
PRINTED = ", ".join(
    f"Document(metadata={{'source': 'hours.md'}}, page_content='{text}')" for text in (POOL, GYM)
)


@pytest.mark.parametrize(
    "text",
    [json.dumps({"input": "Q", "context": CHUNKS}), f'query,source_documents\nQ,"[{PRINTED}]"\n'],
)
def test_a_frameworks_documents(text):
    (case,) = imported(text)
    assert case.documents == (Document("hours.md", POOL), Document("hours.md (2)", GYM))


def test_a_frameworks_document_keeps_its_title_and_page():
    chunk = {"page_content": POOL, "metadata": {"source": "a.pdf", "title": "Rules", "page": 27}}
    (case,) = imported(json.dumps({"input": "Q", "context": [chunk]}))
    assert case.documents == (Document("a.pdf", POOL, "Rules", "27"),)


def test_a_column_that_loses_to_another_is_named(capsys):
    imported("input,retrieval_context,context\nQ,A,B\nR,,C\n")
    assert "Not imported: 'context', in 1 row" in capsys.readouterr().out


def test_a_column_that_only_has_a_chats_name_is_left_alone(capsys):
    (case,) = imported("question,messages,history,retrieved\nQ,3,Edited in May,yes\n")
    assert (case.history, case.expected.retrieved) == ((), ())
    assert "Not imported: 'messages', 'history', 'retrieved'" in capsys.readouterr().out


def test_dedupe_keeps_rows_that_differ_in_more_than_spelling(capsys):
    text = "id,question,context\na,Why so?,A\na,why  so,A\nb,Why so?,B\n"
    assert [case.id for case in imported(text, "--dedupe")] == ["a", "b"]
    assert "Left out 1 duplicate" in capsys.readouterr().out


def test_a_sample_is_spread_ordered_and_repeatable():
    text = "question\n" + "".join(f"{number}\n" for number in range(100))
    first = [int(case.question) for case in imported(text, "--sample", "10")]
    assert len(first) == 10
    assert first == sorted(first) != list(range(10))
    assert [int(case.question) for case in imported(text, "--sample", "10", "--force")] == first


ASKED = {"question": "How long?", "context": "30 days."}
USER = {"role": "user", "content": "How long?"}
EXPORTS = {
    "langsmith": {"inputs": {**ASKED, "text": "x"}, "outputs": {"answer": "A month."}},
    "langsmith-chat": {
        "inputs": {
            "messages": [
                {"type": "system", "data": {"content": "30 days."}},
                {"type": "constructor", "kwargs": {"type": "human", "content": "How long?"}},
            ]
        }
    },
    "langsmith-csv": "input_question,input_context,output_answer\nHow long?,30 days.,A month.\n",
    "langsmith-packed-csv": 'id,inputs\n1,"' + json.dumps(ASKED).replace('"', '""') + '"\n',
    "langfuse": {"input": ASKED, "expectedOutput": {"answer": "A month."}},
    "openai-evals": {"item": {**ASKED, "correct_answer": "A month."}},
    "openai-batch": {"body": {"messages": [{"role": "developer", "content": "30 days."}, USER]}},
    "openai-responses": {"input": [USER, {"type": "function_call_output", "output": "30 days."}]},
    "deepeval-turns": {"turns": [USER, {"role": "assistant", "retrieval_context": ["30 days."]}]},
    "ragas-columns": {"question": ["How long?"], "contexts": [["30 days."]]},
    "pandas-columns": {"question": {"7": "How long?"}, "contexts": {"7": ["30 days."]}},
    "promptfoo-csv": "prompt,context,__expected1\nHow long?,30 days.,A month.\n",
}


@pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)
def test_other_tools_exports_need_no_map(export):
    text = export if isinstance(export, str) else json.dumps(export)
    [case] = imported(text)
    assert (case.question, [each.text for each in case.documents]) == ("How long?", ["30 days."])
    assert case.answer is None
    assert ("A month." in (case.notes or "")) == ("A month." in text)


def test_promptfoos_templates_never_become_expectations():
    assertions = [
        {"type": "contains", "value": "{{ context }}"},
        {"type": "contains", "value": "{{ context | upper }}"},
        {"type": "contains", "value": "file://expected.txt"},
        {"type": "contains-all", "value": "refund, receipt"},
    ]
    [case] = imported(json.dumps({"tests": [{"vars": ASKED, "assert": assertions}]}))
    assert case.expected.says == ("30 days.", "refund", "receipt")


def test_a_list_of_questions_in_one_row_is_explained(capsys):
    assert run(json.dumps({"vars": {"question": ["How long?", "How much?"]}})) == 2
    assert "give each a row of its own" in capsys.readouterr().err


NO_ADDRESSES = """
import re
print("Loading the hooks")
def verity_redact(text):
    return re.sub(r"\\w+@mail.example", "[address]", text)
"""


@pytest.mark.parametrize("conftest", ["conftest.py", "cases/conftest.py"])
def test_every_text_goes_through_the_projects_redaction(pytester, conftest):
    pytester.makeini("[pytest]")
    pytester.mkdir("cases")
    Path(conftest).write_text(NO_ADDRESSES)
    texts = [name for name in COLUMNS if name not in ("messages", "pressure", "decision", "grade")]
    rows = [
        dict.fromkeys([*texts, "reference", "expected_retrieved"], who)
        | {
            "history": [{"role": "user", "content": who}],
            "evidence": [
                {"page_content": who, "metadata": {"source": name + who, "title": who}}
                for name in "ab"
            ],
        }
        for who in ("zoe@mail.example", "ian@mail.example")
    ]
    first, second = imported(json.dumps(rows), name="gold.json")
    assert "mail.example" not in Path("cases/gold.yaml").read_text()
    assert (first.id, second.id, first.question) == ("redacted-1", "redacted-2", "[address]")
    assert [document.id for document in first.documents] == ["[address]", "[address]-2"]


def test_printed_cases_are_redacted_and_stand_alone(pytester, capsys):
    pytester.makeconftest(NO_ADDRESSES)
    assert run("question\nIs zoe@mail.example mine?\n", "-o", "-") == 0
    assert capsys.readouterr().out.startswith("id: gold-1\nquestion: Is [address] mine?\n")


def test_nothing_is_written_where_the_hooks_cant_be_loaded(pytester):
    pytester.makeconftest("import no_such_module")
    assert run(table()) != 0
    assert not Path("cases").exists()
