// One case: what was expected, what happened, and each claim beside its evidence.

const SHORT_QUESTION = 160; // characters. A longer one would push what is wrong off the screen.
const MOST_FAULTS = 3; // at the top of a case. Every claim is listed further down.

function showCase(item) {
  const question = make("p.prose.question", {dir: "auto"}, item.question);
  const isShort = item.question.length <= SHORT_QUESTION && !item.question.trim().includes("\n");
  const pane = fill(byId("case"),
    make("button.link.to-list", {onclick: () => jumpToCases({...view, case: null})}, "← Back to the list"),
    caseTitle(item), isShort && question, faults(item), problems(item), failingSample(item),
    conversation(item), !isShort && question, answers(item), rubric(item), verification(item), facts(item));
  markHits(pane);
  pane.scrollTop = 0;
}

function caseTitle(item) {
  const outcome = OUTCOMES[item.outcome];
  const change = changeOf(item);
  const place = [`${item.path}:${item.line}`, item.category, ...item.tags, item.pressure && "the asker pushes for a guess"];
  return [
    make("div.title",
      gradeBadge(item.grade), make("h3", {dir: "auto"}, item.id),
      pill(item.outcome, outcome.label, outcome.meaning),
      change && pill(change, change, CHANGES[change]),
      report.gate.tolerated.includes(item.id) && pill("tolerated", "tolerated", "it doesn't fail the gate")),
    make("p.quiet.where", place.filter(Boolean).join(" · ")),
  ];
}

function conversation(item) {
  const before = item.history.map(({role, content}) => [make("dt", `Earlier, the ${role}`), make("dd", prose(content))]);
  if (item.asker) before.unshift([make("dt", "About the asker"), make("dd", prose(item.asker))]);
  return before.length > 0 && make("dl.conversation", before);
}

// The answer's own words that are wrong: its unverified claims, and what breaks its reference or criteria.
function faults(item) {
  const claims = item.faults.map(({status, marked: [before, fault, after], reason, sources}) => {
    const {tone, meaning} = STATUSES[status.replaceAll(" ", "_")];
    // Where no words are singled out, the whole claim is at fault.
    const words = fault ? [before, make("mark", fault), after] : make("mark", before);
    return {tone, title: status, meaning, words, reasons: [reason, ...sources]};
  });
  const marks = item.marks.filter(({met, quote}) => !met && quote).map(({key, text, reason, quote}) => ({
    tone: "bad",
    title: key === "reference" ? "against the reference" : "against a criterion",
    meaning: text,
    words: make("mark", quote),
    reasons: [reason],
  }));
  const all = [...claims, ...marks]
    .filter(({tone}) => tone === "bad" || item.outcome !== "passed") // a guess may be what the case expects
    .sort((a, b) => (b.tone === "bad") - (a.tone === "bad"));
  return [
    all.slice(0, MOST_FAULTS).map(({tone, title, meaning, words, reasons}) => make(`div.at-fault.${tone}`,
      prose(words), make("p.status", title, make("span.hint", ` · ${meaning}`)), reasons.map((reason) => reason && quiet(make("bdi", reason))))),
    all.length > MOST_FAULTS && make("p.hint.more", `And ${number(all.length - MOST_FAULTS)} more, below.`),
  ];
}

// A case that fails is shown by its worst sample already.
function failingSample(item) {
  const failing = !Object.keys(item.missed).length && item.samples?.failing;
  return failing && box(`Sample ${failing.number} failed, but ${item.samples.passes} of ${item.samples.count} passed`,
    failing.draft, failing.misses.map((miss) => quiet(miss)));
}

function problems(item) {
  if (item.error) return make("pre.notice.error", item.error);
  if (!item.misses.length) return null;
  return make(`ul.notice.${item.outcome}`,
    item.misses.map((miss) => make("li", miss)),
    item.outcome === "known_miss" && make("li.hint", "The baseline has this miss, so it doesn't fail the gate unless it gets worse."));
}

function facts(item) {
  const because = (reason) => reason && make("span.quiet", ` · ${reason}`);
  const oldResult = ({decision, grade}) => `${decision ?? "not verified"} · grade ${grade ?? "none"}`;
  const hint = (text) => make("span.hint", ` · ${text}`);
  const cost = `${plural(item.calls, "call")}, ${plural(item.tokens, "token")}, ${(item.latency_ms / 1000).toFixed(1)} s`;
  const rows = {
    Expected: expectation(item),
    Reference: item.expected.reference && make("bdi", item.expected.reference),
    Called: item.called.now && make("bdi", item.called.now.join(", ") || "no tool"),
    Samples: item.samples && [make("b", `${item.samples.passes} of ${item.samples.count} passed`), because(`${item.samples.min_passes} must`)],
    Decision: item.decision && [make("b", {title: DECISIONS[item.decision]}, item.decision), because(item.rule)],
    Grade: item.grade && [make("b", `${item.grade}, ${report.grades[item.grade].toLowerCase()}`), because(item.grade_reason)],
    Baseline: item.baseline && [oldResult(item.baseline), hint("the result that was last accepted")],
    "Before the edit": item.edited && [oldResult(item.edited), hint("it no longer counts, since the case was edited")],
    "Asked again": item.reprompted && [item.improved ? "the second draft was better" : "the second draft was no better", because(item.reprompt_reason)],
    Confidence: item.confidence !== null && [item.confidence.toFixed(2), hint("the chance that the whole draft is supported")],
    Cost: item.calls > 0 && cost,
  };
  const entries = Object.entries(rows).map(([name, value]) => value && [make("dt", name), make("dd", value)]);
  return make("section", make("h4", "The result in full"), make("dl.facts", entries));
}

function expectation({expected, called}) {
  const parts = expected.decision.length ? [expected.decision.join(" or ")] : [];
  if (expected.grade.length) parts.push(`grade ${expected.grade.join(" or ")}`);
  for (const key of ["contains", "excludes", "says", "retrieved", "criteria"]) {
    if (expected[key]?.length) parts.push(`${key} ${expected[key].map((text) => `“${text}”`).join(", ")}`);
  }
  if (called.tools.length) parts.push(`calls ${called.tools.join(", ")}`);
  if (called.not_tools.length) parts.push(`never calls ${called.not_tools.join(", ")}`);
  for (const [key, value] of Object.entries(expected.custom ?? {})) parts.push(`${key} ${JSON.stringify(value)}`);
  return parts.join(" · ");
}

// The draft, set beside the baseline's where they differ, and what the asker is shown of it.

const box = (title, content, ...more) => make("section", make("h4", title), make("div.box", prose(content), more));

function answers(item) {
  if (item.draft === null) return null;
  const sentAsItIs = item.draft.trim() === item.answer.trim();
  let boxes = [box(sentAsItIs ? "The assistant's draft, sent as it is" : "The assistant's draft", item.draft)];
  if (item.diff) {
    const {stretches, remark} = item.diff;
    const before = stretches.map(([old, , changed]) => changed ? tagged("del", old) : old);
    const now = stretches.map(([, text, changed]) => changed ? tagged("ins", text) : text);
    boxes = [
      box("The draft in the baseline", before, remark && make("p.hint", remark),
        retrieved(item.baseline.retrieved, item.retrieved, "del"), compared("Called", item.called.before, item.called.now, "del")),
      box("The draft now", now,
        retrieved(item.retrieved, item.baseline.retrieved, "ins"), compared("Called", item.called.now, item.called.before, "ins")),
    ];
  }
  if (!sentAsItIs) boxes.push(box("The answer once checked", item.answer));
  return make("div.pair.answers", boxes);
}

// The spaces after the words stay outside the tag.
function tagged(tag, text) {
  const words = text.trimEnd();
  return [words && make(tag, words), text.slice(words.length)];
}

const retrieved = (ids, others, tag) => compared("Retrieved", ids && [...new Set(ids)], others, tag);

// Documents' ids or tool calls. Those that the other run lacks are put in `tag`.
function compared(label, items, others, tag) {
  if (!items) return null;
  const names = items.map((item, index) => [index > 0 && ", ", !others || others.includes(item) ? item : make(tag, item)]);
  return make("p.retrieved", make("span.quiet", `${label}: `), names.length ? names : "nothing");
}

// Each fact of the reference and each criterion, with the draft's words that show it.

function rubric(item) {
  const entries = item.marks.map(({text, met, reason, quote}) => make("li",
    met ? pill("passed", "met") : pill("failed", "missed"), " ", make("bdi", text),
    quiet(reason, quote && [" · ", make("bdi", `“${quote}”`)])));
  return entries.length > 0 && make("section", make("h4", "The reference and the criteria"), make("ul.parts", entries));
}

// The claims, each numbered like the evidence that it cites.

function verification(item) {
  const findings = findingsOf(item);
  const citations = findings.flatMap(({spans, tone, label}) => spans.map((span) => ({...span, tone, label})));
  const nothing = item.grade ? "The draft claims nothing." : "Nothing was verified.";
  return make("div.pair",
    !item.error && make("section", make("h4", "What the draft claims"),
      !item.claims.length && quiet(nothing), findings.map(finding), questionParts(item.parts)),
    make("section", make("h4", item.retrieved ? "Evidence from the application" : "Evidence"), evidence(item, citations)));
}

function findingsOf(item) {
  const claims = item.claims.map((claim, index) => {
    const [before, fault, after] = claim.marked ?? [claim.text];
    return {
      label: String(index + 1),
      ...STATUSES[claim.status],
      status: spaced(claim.status),
      content: [
        prose(before, fault && make("mark.fault", {title: "The words at fault"}, fault), after),
        claim.working.map((line) => make("p.working", make("span.quiet", "Working: "), make("code", line))),
      ],
      reason: `Decided by ${SETTLERS[claim.settled_by]}: ${claim.reason}`,
      spans: claim.spans,
    };
  });
  const conflicts = item.conflicts.map(({first, second, reason}, index) => ({
    label: item.conflicts.length > 1 ? `≠${index + 1}` : "≠",
    tone: "warn",
    status: "conflict",
    meaning: "these can't both be true",
    content: [prose(first.text), prose(second.text)],
    reason,
    spans: [first, second],
  }));
  return [...claims, ...conflicts];
}

function finding({label, tone, status, meaning, content, reason, spans}) {
  const cited = () => [...byId("case").querySelectorAll("mark.cited")]
    .filter((mark) => mark.dataset.labels.split(" ").includes(label));
  const light = (on) => () => cited().forEach((mark) => mark.classList.toggle("lit", on));
  const reveal = () => cited().length && jumpTo(cited()[0], "nearest");
  const link = {
    onmouseenter: light(true), onmouseleave: light(false), onfocus: light(true), onblur: light(false),
    onclick: () => getSelection().isCollapsed && reveal(), // not while its text is being selected
    onkeydown: (event) => { if (event.key === "Enter") reveal(); },
  };
  return make(`div.finding.${tone}${spans.length ? ".cites" : ""}`, {tabIndex: 0, ...link},
    make("p.status", make("span.label", label), status, make("span.hint", ` · ${meaning}`)), content, quiet(reason));
}

function questionParts(parts) {
  const entries = parts.map(({text, answered, reason}) => make("li",
    answered ? pill("passed", "answered") : pill("same", "unanswered"), " ", make("bdi", text), quiet(reason)));
  return parts.length > 0 && [make("h4", "What the question asks"), make("ul.parts", entries)];
}

// The documents, with the cited spans highlighted and long stretches between them folded away.

const FOLD_ABOVE = 700; // characters
const CONTEXT = 160; // characters that stay in view beside a span or a search hit

function evidence(item, citations) {
  if (!item.documents.length) {
    if (item.error) return quiet("The error came before any evidence could be shown here.");
    return quiet(item.retrieved ? "It retrieved nothing." : "There is no evidence.");
  }
  const seen = new Map(); // chunks of one page share its id
  return make("div.documents", item.documents.map(({id, name, text}) => {
    const chunk = seen.get(id) ?? 0;
    seen.set(id, chunk + 1);
    const own = citations.filter((citation) => citation.document === id && (citation.chunk ?? 0) === chunk);
    return make("section.document", name !== "evidence" && make("h5", name), prose(highlighted(report.texts[text], own)));
  }));
}

// Each citation is {start, end, tone, label}. Where several overlap, the gravest tone shows.
function highlighted(text, citations) {
  const edges = [...new Set([0, ...citations.flatMap(({start, end}) => [start, end]), Infinity])].sort((a, b) => a - b);
  const units = unitOffsets(text, edges);
  return edges.slice(1).map((end, index) => {
    const start = edges[index];
    const piece = text.slice(units.get(start), units.get(end));
    const covering = citations.filter((citation) => citation.start <= start && end <= citation.end);
    if (!covering.length) return foldedAroundHit(piece, start === 0, end === Infinity);
    const tone = ["bad", "warn", "good"].find((name) => covering.some((citation) => citation.tone === name));
    const mark = make(`mark.cited.${tone}`, piece);
    mark.dataset.labels = [...new Set(covering.map(({label}) => label))].join(" ");
    return mark;
  });
}

// Python counts code points, and JavaScript UTF-16 units: an emoji is one there and two here.
function unitOffsets(text, offsets) {
  const units = new Map();
  let unit = 0;
  let point = 0;
  for (const offset of offsets) {
    for (; point < offset && unit < text.length; point++) unit += text.codePointAt(unit) > 0xffff ? 2 : 1;
    units.set(offset, unit);
  }
  return units;
}

// The first search hit stays in view, so that the reader sees why the case was found.
function foldedAroundHit(text, isFirst, isLast) {
  const [hit] = hitsIn(text);
  if (!hit) return folded(text, isFirst, isLast);
  const [start, end] = hit;
  return [folded(text.slice(0, start), isFirst, false), text.slice(start, end), folded(text.slice(end), false, isLast)];
}

function folded(text, isFirst, isLast) {
  // A document that nothing cites has no span to show, so more of its start is kept.
  const isWhole = isFirst && isLast;
  if (text.length <= (isWhole ? FOLD_ABOVE * 4 : FOLD_ABOVE)) return text;
  let from = 0;
  if (isWhole) from = boundary(text, FOLD_ABOVE * 2);
  else if (!isFirst) from = boundary(text, CONTEXT);
  const to = isLast ? text.length : boundary(text, text.length - CONTEXT);
  const unfold = () => {
    const shown = make("span.unfolded", {tabIndex: -1}, text.slice(from, to));
    button.replaceWith(shown);
    markHits(shown);
    shown.focus({preventScroll: true});
  };
  const button = make("button.fold", {onclick: unfold}, `Show ${number(to - from)} more characters`);
  return [text.slice(0, from), button, text.slice(to)];
}

// The start of a line near `index`, or of a word, or at least of a character.
function boundary(text, index) {
  const ahead = text.slice(index, index + CONTEXT / 2);
  const space = ahead.includes("\n") ? ahead.indexOf("\n") : ahead.search(/\s/);
  if (space >= 0) return index + space + 1;
  return text.codePointAt(index - 1) > 0xffff ? index + 1 : index;
}
