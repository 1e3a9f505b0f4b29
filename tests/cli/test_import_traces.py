"""Other tools' exports and our own audit log. `tests/samples/README.md` says how each was made."""

import csv
import io
import json
from pathlib import Path

import pytest

from pytest_verity import Verity
from pytest_verity.cases.case import Expected
from pytest_verity.models import Document, ToolCall, Turn
from tests.cli.test_import import folder, imported, run  # noqa: F401 (a fixture)
from tests.clients.apps.exporting import HISTORY, PAGE, REFERENCE
from tests.clients.models import ANSWER, ARGUMENTS, ORDER, QUESTION, SYSTEM

SAMPLES = Path(__file__).parents[1] / "samples"
POOL, SAID = "The pool closes at 9 pm on weekdays.", "On weekdays it closes at 9 pm."


def sample(name, *options):
    return imported((SAMPLES / name).read_bytes(), *options, name="gold" + Path(name).suffix)


def texts(case):
    return [document.text for document in case.documents or ()]


def check_export(name, cases):
    """What each file of `exporting.py` must give."""
    [case] = cases
    assert (case.id, case.question) == ("has-my-order-a1004-shipped-yet", QUESTION)
    if "examples" in name or "evals" in name:
        assert (case.expected.reference, case.confirmed) == (REFERENCE, True)
        return
    assert case.history == tuple(Turn(**turn) for turn in HISTORY)
    retrieved = [Document("shipping.md", PAGE)] if "lang" in name else []
    order = Document("get_order", json.dumps(ORDER, ensure_ascii=False))
    assert list(case.documents) == [*retrieved, Document("system", SYSTEM), order]
    assert (case.expected, case.confirmed, case.answer) == (Expected(), False, None)
    assert case.notes.endswith(f"logged_answer: {ANSWER}")


@pytest.mark.parametrize(
    "name",
    [
        *("otel-otlp.json", "otel-console.json", "otel-pydantic-ai.json"),
        *("openinference-openai.json", "openinference-langchain.json"),
        *("langfuse-otlp.json", "langfuse-observations.jsonl"),
        *("langsmith-runs.jsonl", "langsmith-examples.jsonl", "pydantic-evals-saved.yaml"),
    ],
)
def test_what_each_tools_own_serializer_wrote(name):
    check_export(name, sample(name))


def as_csv(rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(key for row in rows for key in row)))
    writer.writeheader()
    for row in rows:
        writer.writerow(
            {k: json.dumps(v) if isinstance(v, dict | list) else v for k, v in row.items()}
        )
    return text.getvalue()


def rows_of(name):
    return list(map(json.loads, (SAMPLES / name).read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("name", ["langfuse-observations.jsonl", "langsmith-runs.jsonl"])
def test_the_same_newest_first_as_csv_or_as_a_page_of_the_api(name):
    rows = rows_of(name)[::-1]
    check_export(name, imported(as_csv(rows)))
    check_export(name, imported(json.dumps({"data": rows, "meta": {}}), "--force"))


@pytest.mark.parametrize("name", ["ragas-turns.csv", "ragas-turns.jsonl"])
def test_a_conversation_of_ragas(name):
    [case] = sample(name)
    assert (case.question, len(case.history), case.answer) == (QUESTION, 2, None)
    assert list(map(json.loads, texts(case))) == [ORDER]
    assert case.expected == Expected(reference=REFERENCE, tools=(ToolCall("get_order", ARGUMENTS),))


def test_a_single_turn_of_ragas():
    [case] = sample("ragas.csv")
    assert (case.question, texts(case), case.expected.reference) == (QUESTION, [PAGE], REFERENCE)


@pytest.mark.parametrize(
    "name",
    [
        *("workbook.xlsx", "question-answer.csv", "reference-column.jsonl"),
        *("bedrock-turns.jsonl", "pydantic-evals.yaml"),
    ],
)
def test_a_data_set_gives_confirmed_cases(name):
    case = sample(name)[0]
    assert (case.id, case.expected.reference) == ("when-does-the-pool-close", SAID)
    assert (case.confirmed, case.answer, case.documents) == (True, None, None)


@pytest.mark.parametrize(
    "name", ["langfuse-trace.json", "langfuse-table.jsonl", "spans.csv", "azure-conversation.jsonl"]
)
def test_a_log_gives_unconfirmed_cases_with_their_evidence(name):
    case = sample(name)[0]
    assert (case.question, texts(case)) == ("When does the pool close?", [POOL])
    assert (case.expected, case.confirmed) == (Expected(), False)
    assert SAID in (case.answer or case.notes)


def test_spans_under_a_respelt_header():
    header, _, rows = (SAMPLES / "spans.csv").read_text().partition("\n")
    assert texts(imported(f"{header.upper().replace('.', ' ')}\n{rows}")[0]) == [POOL]


def test_langfuses_table_as_csv_and_its_answers_to_verify():
    cases = imported(as_csv(rows_of("langfuse-table.jsonl")), "--map", "answer=logged_answer")
    assert (len(cases), texts(cases[0]), cases[0].answer) == (2, [POOL], SAID)


def test_phoenixs_table_with_lists_as_pandas_prints_them():
    prompt = (
        "[{'message.role': 'system', 'message.content': 'Be brief. Towels are free.'}\n"
        " {'message': {'role': 'user', 'contents': array([{'message_content': "
        "{'type': 'text', 'text': 'Towels?'}}], dtype=object)}}]"
    )
    row = {"span_kind": "LLM", "context.trace_id": "t", "attributes.llm.input_messages": prompt}
    [case] = imported(as_csv([row]))
    assert (case.question, texts(case)) == ("Towels?", ["Be brief. Towels are free."])


def trace(given, *steps):
    """A Langfuse trace. Each step is a type, an input and an output, in the order that they end."""
    observations = [
        {"traceId": "t", "type": kind, "name": "step", "input": sent, "output": got, "endTime": at}
        for at, (kind, sent, got) in enumerate(steps, 1)
    ]
    root = {"id": "t", "name": "app", "tags": [], "input": given, "output": None}
    return json.dumps(root | {"observations": observations[::-1]})


ASKED = "Can I bring my dog along?"
INVENTED = "Dogs swim for free on every Sunday morning."
TEMPLATE = [{"role": "user", "content": f"Context:\n{POOL}\n\nQuestion: {ASKED}"}]


@pytest.mark.parametrize(
    "given",
    [
        ASKED,
        json.dumps(ASKED),
        {"args": ["s-1", ASKED], "kwargs": {}},
        {"args": [], "kwargs": {"user_text": ASKED, "language": "en"}},
        {"message": ASKED, "session_id": "s-1"},
        {"messages": [["user", ASKED]]},
        {"session_id": "s-1"},
        None,
    ],
)
def test_the_question_is_the_askers_own_words(given):
    found = ("RETRIEVER", {"query": ASKED}, [POOL])
    [case] = imported(trace(given, found, ("GENERATION", TEMPLATE, "No.")))
    assert (case.question, texts(case), case.history) == (ASKED, [POOL], ())


def test_nothing_that_a_model_wrote_is_evidence():
    second = [{"role": "system", "content": f"{POOL}\nDraft: {INVENTED}"}, *TEMPLATE]
    [case] = imported(
        trace(
            ASKED,
            ("GENERATION", TEMPLATE, INVENTED),
            ("TOOL", {}, INVENTED),
            ("RETRIEVER", ASKED, [INVENTED]),
            ("GENERATION", second, {"role": "assistant", "content": "Yes."}),
        )
    )
    assert "Sunday" not in str(texts(case))
    assert POOL in str(texts(case))
    assert case.notes.endswith("logged_answer: Yes.")


def test_traces_without_their_texts_say_what_to_turn_on(capsys):
    assert run(trace(None, ("GENERATION", None, None))) == 2
    assert "capture of message content" in capsys.readouterr().err
    assert not Path("cases").exists()


def test_our_own_audit_log_gives_unconfirmed_cases(capsys):
    with Verity.from_env(mode="mock", audit="log.jsonl", audit_text=True) as verity:
        verity.wrap(lambda question, evidence: "It closes at 11 pm.")(
            "When does the pool close?", POOL, history=HISTORY, asker="A member"
        )
    line = json.loads(Path("log.jsonl").read_text())
    unchecked = line | {"id": None, "checked": False, "decision": None, "grade": None}
    lines = [
        line,
        unchecked | {"text": line["text"] | {"question": "Is there a sauna?", "draft": None}},
        {key: value for key, value in unchecked.items() if key != "text"},
    ]
    bad, abandoned = imported("\n".join(map(json.dumps, lines)))
    assert (texts(bad), len(bad.history), bad.asker) == ([POOL], 2, "A member")
    assert "grade F\nlogged_answer: It closes at 11 pm." in bad.notes
    assert (abandoned.question, abandoned.notes) == ("Is there a sauna?", "not checked")
    assert {(case.confirmed, case.expected == Expected()) for case in (bad, abandoned)} == {
        (False, True)
    }
    assert "Left out 1 trace with no question" in capsys.readouterr().out
