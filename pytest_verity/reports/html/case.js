// One case: what was expected, what happened, and each claim beside its evidence.

const TONES = {verified: "good", unsupported: "bad", refuted: "bad", disputed: "warn", marked_inference: "warn", unmarked_inference: "warn"};
const SETTLERS = {checks: "the checks", verifier: "the verifier", nli: "the entailment model"};

function showCase(item) {
  const pane = byId("case");
  if (!item) return fill(pane, make("p.quiet", report.cases.length ? "No case matches." : "No case ran."));
  const findings = findingsOf(item);
  const citations = findings.flatMap(({spans, tone, label}) => spans.map((span) => ({...span, tone, label})));
  fill(pane,
    make("div.title",
      gradeBadge(item.grade), make("h3", {dir: "auto"}, item.id),
      pill(item.outcome, OUTCOMES[item.outcome]),
      item.change && pill(item.change, item.change),
      report.gate.tolerated.includes(item.id) && pill("tolerated", "tolerated")),
    make("p.quiet.where", [`${item.path}:${item.line}`, item.category, ...item.tags, item.pressure && "under pressure"].filter(Boolean).join(" · ")),
    make("p.prose.question", {dir: "auto"}, item.question),
    item.error && make("pre.notice", item.error),
    item.misses.length > 0 && make(`ul.notice.${item.outcome}`, item.misses.map((miss) => make("li", miss))),
    facts(item),
    item.draft !== null && make("div.pair.texts",
      make("section", make("h4", "Draft"), prose(item.draft)),
      make("section", make("h4", "What the asker sees"), prose(item.answer))),
    make("div.pair",
      make("section", make("h4", "Claims"),
        !item.claims.length && make("p.quiet", item.grade ? "The draft claims nothing." : "Nothing was verified."),
        findings.map(finding), parts(item.parts)),
      make("section", make("h4", "Evidence"), evidence(item.documents, citations))));
  pane.scrollTop = 0;
}

function facts(item) {
  const {expected, baseline} = item;
  const quotes = (texts) => texts.map((text) => `“${text}”`).join(", ");
  const why = (reason) => reason && make("span.quiet", ` · ${reason}`);
  const rows = [
    ["Expected", [
      expected.decision.join(" or "),
      expected.grade.length && `grade ${expected.grade.join(" or ")}`,
      expected.contains.length && `contains ${quotes(expected.contains)}`,
      expected.excludes.length && `excludes ${quotes(expected.excludes)}`,
    ].filter(Boolean).join(" · ")],
    ["Decision", item.decision && [make("b", item.decision), why(item.rule)]],
    ["Grade", item.grade && [make("b", `${item.grade}, ${report.grades[item.grade].toLowerCase()}`), why(item.grade_reason)]],
    ["Baseline", baseline && `${baseline.decision} · grade ${baseline.grade ?? "none"}`],
    ["Reprompted", item.reprompted && [item.improved ? "improved" : "no better", why(item.reprompt_reason)]],
    ["Confidence", item.confidence !== null && [
      item.confidence.toFixed(2),
      why(item.calls && `${plural(item.calls, "call")}, ${plural(item.tokens, "token")}, ${(item.latency_ms / 1000).toFixed(1)} s`),
    ]],
  ];
  return make("dl", rows.map(([name, value]) => value && [make("dt", name), make("dd", value)]));
}

function findingsOf(item) {
  const claims = item.claims.map((claim, index) => ({
    label: String(index + 1),
    tone: TONES[claim.status],
    status: claim.status.replace("_", " "),
    texts: [claim.text],
    reason: `Settled by ${SETTLERS[claim.settled_by]}: ${claim.reason}`,
    spans: claim.spans,
  }));
  const conflicts = item.conflicts.map(({first, second, reason}, index) => ({
    label: `≠${item.conflicts.length > 1 ? index + 1 : ""}`,
    tone: "warn",
    status: "conflict in the evidence",
    texts: [first.text, second.text],
    reason,
    spans: [first, second],
  }));
  return [...claims, ...conflicts];
}

function finding({label, tone, status, texts, reason, spans}) {
  const marks = () => [...byId("case").querySelectorAll("mark")].filter((mark) => mark.dataset.labels.split(" ").includes(label));
  const light = (on) => () => marks().forEach((mark) => mark.classList.toggle("lit", on));
  const reveal = () => marks()[0]?.scrollIntoView({block: "nearest"});
  const link = spans.length > 0 && {
    tabIndex: 0, onmouseenter: light(true), onmouseleave: light(false), onfocus: light(true), onblur: light(false),
    onclick: reveal, onkeydown: (event) => { if (event.key === "Enter") reveal(); },
  };
  return make(`div.finding.${tone}`, link || {},
    make("p.status", make("span.label", label), status), texts.map(prose), make("p.quiet", reason));
}

function parts(asked) {
  return asked.length > 0 && [
    make("h4", "Parts of the question"),
    make("ul.parts", asked.map(({text, answered, reason}) => make("li",
      pill(answered ? "passed" : "same", answered ? "answered" : "unanswered"), " ", make("bdi", text),
      make("p.quiet", reason)))),
  ];
}
