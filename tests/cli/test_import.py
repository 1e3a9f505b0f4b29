import json
from dataclasses import astuple
from pathlib import Path

import pytest

from pytest_verity.cases import load_paths
from pytest_verity.cases.case import Expected
from pytest_verity.cases.layouts import COLUMNS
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
    assert (case.id, case.tags) == ("q", ("a", "b"))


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
    assert: [{{type: icontains, value: 7 am}}, {{type: llm-rubric, value: Is brief}}]
"""


@pytest.mark.parametrize(
    ("name", "text", "evidence", "answer", "reference"),
    [
        (
            "gold.csv",
            f"user_input,reference_contexts,reference\nWhen?,['{POOL}' '{GYM}'],At 7.\n",
            [POOL, GYM],
            None,
            "At 7.",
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
            "7",
        ),
        ("gold.csv", 'input,context\nWhen?,"a|b\n--|--\n1|2"\n', ["a|b\n--|--\n1|2"], None, None),
        ("gold.csv", "question,target\nWhen?,os:getcwd\n", [], None, "os:getcwd"),
    ],
    ids=["ragas", "ragas-response", "deepeval", "markdown-table", "target"],
)
def test_other_tools_layouts_need_no_map(capsys, name, text, evidence, answer, reference):
    (case,) = imported(text, name=name)
    assert (case.question, case.answer, case.target) == ("When?", answer, None)
    assert [document.text for document in case.documents or ()] == evidence
    assert (case.expected, case.confirmed) == (Expected(reference=reference), bool(reference))
    assert ("verity review" in capsys.readouterr().out) == (reference is None)


def test_promptfoos_assertions_become_expectations():
    (case,) = imported(PROMPTFOO, name="gold.yaml")
    assert (case.question, case.documents[0].text) == ("When?", POOL)
    assert case.expected == Expected(says=("7 am",), criteria=("Is brief",))
    assert case.notes.startswith('Hours\nassert: [{"type": "icontains", "value": "7 am"}')
    text = "prompt,__expected1,__expected2,__expected3\nWhen?,not-contains: 9,fn:output,At 7.\n"
    (case,) = imported(text, "--force")
    assert case.expected == Expected(excludes=("9",), reference="At 7.")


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
    assert "Left out 1 row (at 3), as a repeat" in capsys.readouterr().out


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
    assert case.expected.reference == ("A month." if "A month." in text else None)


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
    texts = COLUMNS.keys() - {"messages", "pressure", "decision", "grade", "tools", "not_tools"}
    rows = [
        dict.fromkeys([*texts, "expected_retrieved"], who)
        | {
            "expected_tools": [{"name": "mail", "args": {"to": [who]}}],
            "not_tools": [{"name": "call", "args": {"to": who}}],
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
    assert (first.expected.reference, first.expected.criteria) == ("[address]", ("[address]",))
    assert (first.id, second.id, first.question) == ("redacted-1", "redacted-2", "[address]")
    assert [document.id for document in first.documents] == ["[address]", "[address]-2"]


def test_printed_cases_are_redacted_and_stand_alone(pytester, capsys):
    pytester.makeconftest(NO_ADDRESSES)
    assert run("question\nIs zoe@mail.example mine?\n", "-o", "-") == 0
    assert capsys.readouterr().out.startswith("id: is-address-mine\nquestion: Is [address] mine?\n")


def test_nothing_is_written_where_the_hooks_cant_be_loaded(pytester):
    pytester.makeconftest("import no_such_module")
    assert run(table()) != 0
    assert not Path("cases").exists()


@pytest.mark.parametrize(
    "header",
    [
        "Question,Answer",
        "Questions,Answers",
        "Q,A",
        "Question (English),Answer (expected)",
        "User question,Expected answer",
        "Employee Question *,Ideal response (2 sentences)",
        "Test query:,Gold-standard answer",
        "Customer message,Answer - expected",
        "question_text,expectedResponse",
        "Frage,Musterantwort",
        "Question,Réponse attendue",
        "Pregunta,Respuesta esperada",
        "Pergunta,Resposta correta",
        "Вопрос,Ожидаемый ответ",
        "質問,模範解答",
        "问题,标准答案",
        "질문,정답",
        "Kysymys,Expected",
        "input_text,output_text",
        "inputs.text,outputs.label",
    ],
)
def test_the_headers_that_people_type(header):
    [case] = imported(
        f"Test questions\n{header},Question type,Correct answer?\nWhen?,At 7.,easy,y\n"
    )
    assert (case.question, case.answer, case.confirmed) == ("When?", None, True)
    assert case.expected == Expected(reference="At 7.")


@pytest.mark.parametrize(
    "text",
    [
        "Question,Bot answer\nWhen?,At 9.",
        "Question,Response\nWhen?,At 9.",
        "Question #,Question,Answer (GPT),Correct answer (Y/N)\n1,When?,At 9.,N",
        "input,output\nWhen?,At 9.",
        "Question,Answer,Context\nWhen?,At 9.,At 7.",
        "Timestamp,Question,Answer,Decision\n2026-01-01,When?,At 9.,accept",
        "input_question,output_answer,latency\nWhen?,At 9.,2",
    ],
)
def test_what_an_app_may_have_said_is_never_the_reference(capsys, text):
    [case] = imported(text)
    assert (case.question, case.answer) == ("When?", "At 9.")
    assert (case.expected, case.confirmed) == (Expected(), False)
    assert "--map reference=COLUMN" in capsys.readouterr().out


def test_with_a_reference_the_app_is_asked_and_its_old_answer_is_a_note(pytester):
    text = "Question,Answer,Expected answer,Context\nWhen?,At 9.,At 7.,\nWho?,Al.,Bo.,Bo does.\n"
    assert [case.answer for case in imported(text)] == [None, "Al."]
    pytester.makeini("[pytest]\nverity_target = app:answer")
    first, second = imported(text, "--force")
    assert (first.documents, first.notes, second.answer) == (None, "Saved answer: At 9.", None)
    assert imported(text, "--force", "--map", "answer=Answer")[1].answer == "Al."


def test_a_reference_that_may_be_a_citation(capsys):
    text = 'Question,Answer,Reference,Documents\nWhen?,At 7.,"Rules, p. 4",pool rules.pdf\n'
    [case] = imported(text)
    assert (case.expected.reference, case.documents) == ("At 7.", None)
    assert run("Question,Answer,Reference\nWhen?,At 7.,The rules\n", "--force") == 2
    assert "--map reference='Answer' or" in capsys.readouterr().err


def test_rows_and_columns_that_are_not_filled_in(capsys):
    text = (
        "ID,Question,Expected answer,Criteria,Grade\n"
        '1,When?,At 7.,"- Is brief; is kind\n- Gives 1. price",Pass\n2,Who?,TBD,,Fail\n3,,,,\n'
    )
    first, second = imported(text)
    assert first.expected == Expected(
        reference="At 7.", criteria=("Is brief; is kind", "Gives 1. price")
    )
    assert (second.expected, second.confirmed) == (Expected(), False)
    assert "Left out 1 row (at 5), with no question" in capsys.readouterr().out


def test_a_table_with_no_header_loses_no_row(capsys):
    assert run("When?,At 7.\nWho?,Al.\n") == 2
    assert "no header, add one" in capsys.readouterr().err


def ids(*questions, name="gold.csv"):
    assert run("\n".join(["question,context", *questions]), "--force", name=name) == 0
    cases = load_paths(["cases"], Path.cwd(), unconfirmed=True)
    return [case.id for case in cases if case.path.stem == Path(name).stem]


def test_ids_say_what_is_asked_and_outlast_other_rows():
    long = "What does it cost to bring a guest who is under sixteen to the pool on a "
    rows = [
        "What's the fee?",
        "返品できますか？",
        "पूल कब खुलता है?",
        long + "Monday?",
        long + "Sunday?",
    ]
    first = ids(*rows)
    assert first[:3] == ["whats-the-fee", "返品できますか", "पूल-कब-खुलता-है"]
    assert first[3].startswith("what-does-it-cost-to-bring-a-guest-who-is-under-sixteen-to-")
    assert ids("New?", *reversed(rows))[:0:-1] == first


def test_a_question_that_is_asked_again_gets_another_id_even_in_another_file():
    first = ids("When?,A", "When?,B", "When?,C", "When?,C")
    assert (first[0], len(set(first))) == ("when", 4)
    assert ids("When?,A", "When?,C") == [first[0], first[2]]
    [other] = ids("When?,D", name="more.csv")
    assert ids("When?,A") == ["when"] != [other]


def test_a_bar_within_a_context_is_kept():
    [case] = imported("input,context\nHow?,Run cat log.txt|wc -l.|Then wait.\n")
    assert [each.text for each in case.documents] == ["Run cat log.txt|wc -l.", "Then wait."]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('"Gold" is a plan.', '"Gold" is a plan.'),
        ('"Gold"', '"Gold"'),
        ('"Unclosed', '"Unclosed'),
        ('"""Gold"" is a plan."', '"Gold" is a plan.'),
        ('"One,\ntwo"', "One,\ntwo"),
        ('"One, two"', "One, two"),
    ],
)
def test_a_tsv_cell_that_opens_with_a_quote(cell, text):
    cases = imported(f"question\tanswer\nWhat?\t{cell}\nWho?\tAl.\n", name="gold.tsv")
    assert [case.expected.reference for case in cases] == [text, "Al."]


def test_a_tsv_quote_that_would_swallow_a_row_is_refused(capsys):
    assert run('question\tanswer\nWhat?\t"Gold\nHow long?\t12"\n', name="gold.tsv") == 2
    assert "gold.tsv:2: the file has a cell that opens with a quote" in capsys.readouterr().err


def test_an_empty_response_is_told(capsys):
    imported("user_input,response,context\nWhen?,At 7.,A\nWho?,,A\n")
    assert "The saved answer is empty in 1 row (at 3)" in capsys.readouterr().out


def test_two_last_messages_are_one_answer():
    replies = [{"role": "assistant", "content": text} for text in ("30 days.", "More?")]
    [case] = imported(json.dumps({"messages": [USER, *replies]}))
    assert case.answer == "30 days.\n\nMore?"


@pytest.mark.parametrize("others", ["", "Who?,Billing\n"])
def test_a_topic_named_pressure_decides_nothing(others):
    case = imported(f"question,category\nHow many bar?,Pressure\n{others}")[0]
    assert (case.category, case.expected, case.pressure) == ("Pressure", Expected(), False)


def test_a_broken_json_file_is_one_fault(capsys):
    assert run(json.dumps([ASKED], indent=2)[:-9], name="gold.json") == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_a_sheet_may_forbid_tools():
    [case] = imported("Question,Forbidden tools\nRefund me.,issue_refund; close_account\n")
    assert [call.name for call in case.expected.not_tools] == ["issue_refund", "close_account"]


@pytest.mark.parametrize(
    ("column", "options", "is_fallback"),
    [
        ("Context", [], True),
        ("retrieved_contexts", [], True),
        ("Evidence", [], False),
        ("Context", ["--map", "evidence=Context"], False),
    ],
)
def test_what_an_app_once_found_is_only_fallback_evidence(column, options, is_fallback):
    [case] = imported(f"Question,Expected answer,{column}\nWhen?,At 9.,It opens at 9.\n", *options)
    assert case.evidence_is_fallback is is_fallback


def test_the_next_step_updates_no_baseline_that_exists(capsys):
    Path("verity-baseline.json").write_text("{}")
    assert run("Question,Expected answer\nWhen?,At 9.\n") == 0
    assert capsys.readouterr().out.endswith("Next: pytest --verity-record cases/\n")
