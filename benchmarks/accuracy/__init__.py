"""How right the verdicts are: on the gold cases, and on public data that people labelled.

Each public sample has one JSON object a line, with `id`, `evidence` (a list of texts) and `label`.
Labels are equally frequent within a file. docs/accuracy.md credits the sources.

    file                     rows  other fields
    ragtruth_qa.jsonl         258  question, answer, spans
    ragtruth_summary.jsonl    222  the same
    ragtruth_data2txt.jsonl   300  the same
    frontier.jsonl            300  question, answer, model. All are faithful; `label` is the task
    squad2.jsonl              300  question
    qacc.jsonl                300  question
    wice.jsonl                129  claim

Our own model-written sets, and a strong model's replies to them, are in tests/data/.
"""
