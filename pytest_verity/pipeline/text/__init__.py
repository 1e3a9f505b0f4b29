"""Reading text: sentences, clauses, words and values. Knows nothing of claims or verdicts."""
