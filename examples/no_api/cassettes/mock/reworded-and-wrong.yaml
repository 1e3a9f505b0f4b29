verity: 1
interactions:
- verity: |-
    {
      "kind": "entail",
      "model": "cross-encoder/nli-deberta-v3-small",
      "inputs": {
        "question": "Is the cafe closed on public holidays?",
        "evidence": [
          "Dogs are welcome in the garden. The cafe is closed on public holidays."
        ],
        "pressure": false,
        "draft": "The cafe serves customers on public holidays."
      },
      "prompt_version": 1,
      "spans": [[0, 0, 31], [0, 32, 70]],
      "statements": [[0, 45]],
      "latency_ms": 1338
    }
  request:
    method: "POST"
    uri: "http://model.invalid/v1/entailment"
    headers: {}
    body: |-
      [
        {"statement": 0, "spans": [1], "premise": "The cafe is closed on public holidays.", "hypothesis": "The cafe serves customers on public holidays."}
      ]
  response:
    status: {code: 200, message: "OK"}
    headers: {"content-type": ["application/json"]}
    body:
      string: |-
        {"scores": "[{\"statement\": 0, \"spans\": [1], \"entailment\": 0.001, \"contradiction\": 0.995}]"}
version: 1
