verity: 1
interactions:
- verity: |-
    {
      "kind": "entail",
      "model": "cross-encoder/nli-deberta-v3-small",
      "inputs": {
        "question": "Are dogs welcome in the garden?",
        "evidence": [
          "Dogs are welcome in the garden. The cafe is closed on public holidays."
        ],
        "pressure": false,
        "draft": "Dogs can come into the garden."
      },
      "prompt_version": 1,
      "spans": [[0, 0, 31], [0, 32, 70]],
      "statements": [[0, 30]],
      "latency_ms": 2819
    }
  request:
    method: "POST"
    uri: "http://model.invalid/v1/entailment"
    headers: {}
    body: |-
      [
        {"statement": 0, "spans": [0], "premise": "Dogs are welcome in the garden.", "hypothesis": "Dogs can come into the garden."}
      ]
  response:
    status: {code: 200, message: "OK"}
    headers: {"content-type": ["application/json"]}
    body:
      string: |-
        {"scores": "[{\"statement\": 0, \"spans\": [0], \"entailment\": 0.997, \"contradiction\": 0.0}]"}
version: 1
