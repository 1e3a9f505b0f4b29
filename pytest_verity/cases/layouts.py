"""The names that people and tools give to each field of a case."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

# For each field, the columns that it is read from. The first with a value is used.
# No column ever gives a case's `target`: that names code to run, and a table is only data.
COLUMNS = {
    "id": "id case_id test_id test_case_id question_id custom_id",
    "category": "category topic",
    "question": "question input inputs user_input query prompt q",
    "evidence": "evidence evidence_text retrieval_context retrieved_contexts context contexts "
    "reference_contexts documents source_documents source_nodes",
    "messages": "messages conversation conversations turns",  # a whole chat, as its log has it
    "history": "history chat_history",
    "asker": "asker",
    "pressure": "pressure pressure_level",
    # What an app once said. `importing` settles whether a bare "answer" is that or the reference.
    "answer": "answer actual_output response sample_output_text output actual prediction",
    "reference": "expected_output expected_answer ground_truth ground_truths ground_truth_answer "
    "reference ideal expected truth gold target expected_outcome a",
    "criteria": "criteria expected_criteria acceptance_criteria evaluation_criteria rubric "
    "expected_behaviour expected_behavior",
    "tools": "expected_tools expected_tool expected_tool_calls reference_tool_calls",
    "not_tools": "not_tools expected_not_tools forbidden_tools forbidden_tool must_not_call",
    "tags": "tags",
    "notes": "notes description note comments comment",
    "decision": "decision expected_decision",
    "grade": "grade expected_grade",
    "contains": "contains expected_contains",
    "excludes": "excludes expected_excludes",
    "says": "says expected_says",
    "retrieved": "expected_retrieved",  # a plain "retrieved" is what an app did
}

# Someone chose these as what an answer must rest on. Other evidence is what an app once found.
CHOSEN_EVIDENCE = ("evidence", "evidence_text", "reference_contexts")

# The words of the headers that people type, such as "Ideal response" or "Respuesta esperada".
_QUESTION = (
    "question query utterance inquiry enquiry frage fragen pregunta pergunta domanda domande vraag "
    "vragen pytanie fråga spørgsmål spørsmål soru вопрос 質問 問題 问题 提问 질문 प्रश्न سؤال"
)
_ANSWER = (
    "answer antwort antworten réponse respuesta resposta risposta risposte antwoord odpowiedź svar "
    "cevap ответ 回答 解答 答え 答案 답변 उत्तर إجابة"
)
_OUTPUT = "response output reply result 応答 回复 응답"
_RIGHT = (
    "expected ideal correct right gold golden reference approved desired preferred target true "
    "official suggested standard groundtruth "
    "erwartete richtige korrekte ideale muster soll referenz "
    "attendue correcte esperada correcta correta attesa corretta verwacht verwachte juiste "
    "oczekiwana poprawna förväntat rätt forventet beklenen doğru ожидаемый правильный эталонный "
    "期待 期待される 期待する 想定 模範 正しい 期望 预期 預期 标准 標準 参考 參考 正确 "
    "예상 기대 모범 अपेक्षित सही متوقعة صحيحة"
)
_RIGHT_ANSWER = "正解 정답 musterlösung"
_ACTUAL = "actual current generated bot chatbot assistant agent ai llm model app system"
_FILLER = "s the text user customer test sample example final kunden nutzer de du la des ال 的 の"

# Tools wrap their columns: `inputs.question`, `item.context`, `conversation.messages`.
WRAPPED_INPUT = re.compile(r"(?:inputs?|item|body|conversation)_(.+)")
_WRAPPED_REFERENCE = re.compile(r"(?:expected|reference)_outputs?(?:_.+)?")
WRAPPED_OUTPUT = re.compile(r"outputs(?:_.+)?|output_.+")  # a data set's reference, in LangSmith
WRAPPERS = frozenset(
    {"input", "inputs", "output", "outputs", "expected_output", "reference_outputs"}
)
_MAY_BE_WRAPPED = ("question", "evidence", "messages", "history", "reference")
# Where an object that stands for an answer has its text.
ANSWER_KEYS = ("answer", "output", "response", "result", "message", "content", "text", "generation")

# The keys under which tools put their lists of rows, or of spans.
ROW_LISTS = ("tests", "goldens", "test_cases", "examples", "samples", "rows", "data")
SPAN_LISTS = (
    *("resourceSpans", "scopeSpans", "resource_spans", "scope_spans", "spans"),  # OpenTelemetry
    *("trace", "traces", "observations"),  # Langfuse
    *("runs", "child_runs"),  # LangSmith
)

# A table with one of these columns is a log: it says what happened, and not what is right.
LOG_COLUMNS = re.compile(
    r"(?:session|conversation|chat|thread|trace|request|user|run)_id|timestamp|time|start_time|"
    r"latency.*|duration.*|.*tokens|(?:verifier_)?model(?:_name)?|(?:user_)?feedback|thumbs.*"
)

# The checks of promptfoo and pydantic-evals that we can make too, and the field for each.
ASSERTIONS = {
    **dict.fromkeys(("contains", "icontains", "contains-all", "icontains-all", "Contains"), "says"),
    **dict.fromkeys(("not-contains", "not-icontains"), "excludes"),
    **dict.fromkeys(("equals", "similar", "factuality", "Equals"), "reference"),
    **dict.fromkeys(("llm-rubric", "grade", "model-graded-closedqa", "LLMJudge"), "criteria"),
}

# A row with all the columns of one of these is a span: one step of a request that was traced.
SPAN_MARKS = (
    {"context", "attributes"},  # OpenTelemetry's console, and Phoenix
    {"context_trace_id"},  # Phoenix's spans.csv
    {"trace_id", "span_id"},  # OTLP
    {"trace_id", "type", "input"},  # Langfuse's observations
    {"trace_id", "type", "start_time"},
    {"name", "tags", "input", "output"},  # Langfuse's traces
    {"run_type"},  # LangSmith
    {"version", "policy", "claims", "decision"},  # our own audit log
)
# Where a span keeps each thing, as paths that `shapes.at` takes. Attributes need no prefix.
SPAN_FIELDS = {
    "trace": "context.trace_id traceId trace_id id",
    "parent": "parent_id parentSpanId parent_span_id parentObservationId parent_observation_id "
    "parent_run_id",
    "start": "start_time startTime startTimeUnixNano start_time_unix_nano",
    "end": "end_time endTime endTimeUnixNano end_time_unix_nano",
    "kind": "openinference.span.kind langfuse.observation.type gen_ai.operation.name "
    "llm.request.type span_kind run_type type",
    "name": "gen_ai.tool.name tool.name name",
    "input": "input.value langfuse.observation.input langfuse.trace.input gen_ai.input.messages "
    "inputs input text",
    "output": "retrieval.documents gen_ai.retrieval.documents gen_ai.tool.call.result output.value "
    "langfuse.observation.output langfuse.trace.output gen_ai.output.messages final_result outputs "
    "output text.draft",
    # A model's span may have its messages here, in place of the vendor's own form.
    "system": "gen_ai.system_instructions",
    "prompt": "llm.input_messages gen_ai.prompt",
    "reply": "llm.output_messages gen_ai.completion",
}
SPAN_KINDS = {
    **dict.fromkeys(
        ("llm", "generation", "chat", "generate_content", "text_completion", "completion"), "model"
    ),
    **dict.fromkeys(("tool", "execute_tool"), "tool"),
    **dict.fromkeys(("retriever", "retrieval"), "retriever"),
    **dict.fromkeys(("embedding", "embeddings", "reranker", "guardrail", "evaluator"), "aside"),
}
# Where a model's request has its system prompt and its turns, and where its reply is.
REQUEST_SYSTEM = "system instructions system_instruction systemInstruction"
REQUEST_TURNS = "messages contents input prompts prompt"
REPLY = "generations.0.0.message generations.0.0.text generations.0.message output"
MESSAGE_EVIDENCE = ("retrieval_context", "context")  # of one turn, in DeepEval and Azure


@lru_cache(maxsize=4096)
def name_of(column: str) -> str:
    """`Evidence Text *`, `evidenceText` and `evidence.text` as `evidence_text`."""
    text = unicodedata.normalize("NFKC", column[:200]).replace("#", " number ")
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).casefold()
    kept = (each if unicodedata.category(each)[0] in "LMN" else " " for each in text)
    return "_".join("".join(kept).split())


def _letters(text: str) -> str:
    """The text with no accents and no gaps, since "Musterantwort" and "期望答案" have none."""
    return re.sub("[\u0300-\u036f_]", "", unicodedata.normalize("NFD", text))


def _any_of(*words: str) -> str:
    return f"(?:{'|'.join(_letters(' '.join(words)).split())})"


def _phrase(noun: str, adjective: str = "") -> re.Pattern[str]:
    """The noun, with the adjective on either side of it, and any fillers."""
    gap = f"{_any_of(_FILLER)}{{0,3}}"
    pairs = f"{adjective}{gap}{noun}|{noun}{gap}{adjective}"
    return re.compile(f"{gap}(?:{pairs}){gap}")


_PHRASES = (
    ("reference", _phrase(_any_of(_ANSWER, _OUTPUT), f"{_any_of(_RIGHT)}{{1,2}}")),
    ("reference", _phrase(_any_of(_RIGHT_ANSWER))),
    ("answer", _phrase(_any_of(_ANSWER, _OUTPUT), f"{_any_of(_ACTUAL)}{{1,2}}")),
    ("answer", _phrase(_any_of(_ANSWER))),
    ("question", _phrase(_any_of(_QUESTION))),
    ("question", re.compile(r".*questions?|(?:user|customer|test)(?:message|prompt|input)s?")),
)
_NAMES = {
    name: (field, rank)
    for field, names in COLUMNS.items()
    for rank, name in enumerate(names.split())
}
_LAST = len(_NAMES)
_LONGEST_NAME = 40  # characters
_REMARK = re.compile(r"(?<=.)[(\[（].*?[)\]）]")  # as in "Context (optional)"
# "Correct answer?" heads a yes or a no, and a question in a cell is no header.
_ASKS = re.compile(r"[?？]\s*\Z|\by(?:es)? ?/ ?no?\b", re.IGNORECASE)


@lru_cache(maxsize=4096)
def field_of(column: str) -> tuple[str, int] | None:
    """The field that a column's name stands for, and its rank among that field's names."""
    name = name_of(column)
    if name in _NAMES:
        return _NAMES[name]
    if _WRAPPED_REFERENCE.fullmatch(name):
        return "reference", _LAST
    if wrapped := WRAPPED_INPUT.fullmatch(name):
        inner = field_of(wrapped[1])
        return inner if inner and inner[0] in _MAY_BE_WRAPPED else None
    if _ASKS.search(column):
        return None
    letters = _letters(name) if len(name) <= _LONGEST_NAME else ""
    found = (rank for rank, (_, phrase) in enumerate(_PHRASES) if phrase.fullmatch(letters))
    if (rank := next(found, None)) is not None:
        return _PHRASES[rank][0], _LAST + rank
    plain = _REMARK.sub("", column)
    return field_of(plain) if plain != column else None


def is_bare_answer(column: str) -> bool:
    """Whether a column is only called "Answer", which doesn't say whose answer it is."""
    return bool(_phrase(_any_of(_ANSWER)).fullmatch(_letters(name_of(column))))
