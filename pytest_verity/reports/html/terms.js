// What each term means. The page shows these beside the terms, for a reader who knows none of them.

// From the best to the worst.
const OUTCOMES = {
  passed: {label: "passed", meaning: "got the expected result"},
  known_miss: {label: "known miss", plural: "known misses", meaning: "wrong, and accepted for now"},
  failed: {label: "failed", meaning: "wrong, or worse than before"},
  error: {label: "error", plural: "errors", meaning: "could not be run"},
};

const CHANGES = {
  regressed: "worse than in the baseline",
  fixed: "was a known miss, and passes now",
  changed: "a new answer or tool call, no better or worse",
  edited: "the case itself was edited",
  new: "not in the baseline yet",
};

const DECISIONS = {
  accept: "The whole answer is verified, and is sent as it is.",
  partial: "Only part of the answer is verified, or only part of the question is answered.",
  needs_info: "Nothing verified answers the question. A draft that says so, or asks back, is sent as it is.",
  hypothesis: "The question calls for a guess, which is marked as one.",
  contradiction: "The evidence contradicts the answer, or itself.",
  verifier_error: "The verifier's reply was unusable, so the answer is withheld.",
  error: "The case could not be run.",
};

const GRADES = {
  A: "all that it states is supported",
  B: "it infers something, and says so",
  C: "it infers or takes a side, without saying so",
  F: "it states something false or unsupported",
};

const STATUSES = {
  verified: {tone: "good", meaning: "the evidence supports it"},
  unsupported: {tone: "bad", meaning: "the evidence doesn't say this"},
  refuted: {tone: "bad", meaning: "the evidence says otherwise"},
  disputed: {tone: "warn", meaning: "the documents disagree on it"},
  marked_inference: {tone: "warn", meaning: "a guess, given as a guess"},
  unmarked_inference: {tone: "warn", meaning: "a guess, given as a fact"},
};

const SETTLERS = {
  checks: "the rule-based checks",
  verifier: "the verifier model",
  nli: "the entailment model",
  overrule: "a ruling in the case",
};

const COMPARISONS = {">=": "at least", "<=": "at most", ">": "above", "<": "below", "==": "exactly"};

const SOURCES = {
  replay: "recorded replies",
  record: "recording what was missing",
  rerecord: "recorded afresh",
  reverify: "recorded drafts, verified afresh",
  live: "live replies",
};
