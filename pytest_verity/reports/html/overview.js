// The top of the page. Each count in it is a link to the cases behind it.

function showRun() {
  const {run, reprompts, gate} = report;
  const facts = report.mode === "mock"
    ? ["mock mode: no model, only rule-based checks"]
    : [report.model, SOURCES[run.source]];
  facts.push(plural(report.cases.length, "case"), run.compared ? "compared with the baseline" : "no baseline");
  fill(byId("run"), ["pytest-verity", ...facts].filter(Boolean).join(" · "));

  const notes = [...report.notes];
  if (reprompts.reprompted) {
    notes.push(`${plural(reprompts.reprompted, "draft")} had to be asked for again, and `
      + `${number(reprompts.improved)} improved. That took ${plural(reprompts.extra_calls, "extra call")}.`);
  }
  if (report.vanished.length) notes.push(`In the baseline, but gone: ${report.vanished.join(", ")}`);
  fill(byId("notes"), gate.advice && make("p.advice", gate.advice), notes.map((note) => quiet(note)));
}

// The reasons are in the page already, so that they show without scripts. This adds their links.
function linkReasons() {
  report.gate.causes.forEach((cause, index) => {
    const count = cause.cases.filter((id) => casesById.has(id)).length;
    if (!count) return;
    const label = count === 1 ? "Show the case" : `Show the ${plural(count, "case")}`;
    byId("reasons").children[index].append(" ", linkTo("a", {reason: String(index + 1)}, label));
  });
}

function showTotals() {
  const total = (name, {label, plural: many = label, meaning}, filter) => {
    const count = report.cases.filter(matcher(filter)).length;
    const content = [make("span", make("b", number(count)), " ", count === 1 ? label : many), make("small", meaning)];
    return count ? linkTo(`a.total.${name}`, filter, content) : make("div.total.none", content);
  };
  const changes = report.run.compared ? ["regressed", "fixed", "changed"] : [];
  if (report.cases.some((item) => item.edited)) changes.push("edited");
  fill(byId("totals"),
    Object.entries(OUTCOMES).map(([outcome, term]) => total(outcome, term, {outcome})),
    changes.map((change) => total(change, {label: change, meaning: CHANGES[change]}, {change})));
}

function showMetrics() {
  // A metric that no case has anything to do with is left out, unless a threshold needs it.
  const metrics = Object.entries(report.metrics)
    .filter(([, metric]) => metric.value !== null || metric.thresholds.length);
  const rates = metrics.filter(([, metric]) => metric.kind === "rate");
  const amounts = metrics.filter(([, metric]) => metric.kind !== "rate");
  const {compared} = report.run;
  const judged = rates.some(([, metric]) => metric.verdict);

  const legend = make("p.legend",
    make("span", make("i.value"), "this run"),
    make("span", make("i.interval"), "likely range (95% interval)"),
    compared && make("span", make("i.baseline"), "baseline"),
    rates.some(([, metric]) => metric.thresholds.length) && make("span", make("i.threshold"), "threshold"),
    make("span", "↓ lower is better"));
  const head = make("tr",
    make("th", "Metric"), make("th.right", "Rate"), make("th.right", "Cases"),
    make("th", make("div.axis", make("span", "0"), make("span", "100%"))),
    compared && make("th.right", "Change"), judged && make("th", "Verdict"));
  const rows = rates.map(([name, metric]) => make("tr",
    make("td.name", metricLink(name, metric), make("small", METRICS[name] ?? OWN_METRIC), errorsIn(metric)),
    make("td.right.rate", metric.value === null ? "–" : make("b", percent(metric.value))),
    make("td.right.quiet", metric.n ? `${metric.count}/${metric.n}` : "none"),
    make("td.drawn", plot(metric)),
    compared && make("td.right.quiet.moved", pointsMoved(metric)),
    judged && make("td.verdict", verdict(metric))));
  fill(byId("metrics"),
    make("div.heading", make("h2", "Metrics"), legend),
    make("table", make("thead", head), make("tbody", rows)),
    amounts.length > 0 && make("p.amounts.quiet", amounts.map(([name, metric]) => amount(name, metric))));
}

// Unlike the other links, this one narrows the filters that are set.
function metricLink(name, metric) {
  const properties = {
    disabled: !metric.n,
    title: "Show the cases that count against it",
    onclick: () => jumpToCases({...view, case: null, metric: name}),
  };
  return make("button.link", properties, name, metric.lower_is_better && "\u00a0↓");
}

function errorsIn(metric) {
  if (!metric.errors.length) return null;
  const cases = plural(metric.errors.length, "case");
  if (metric.moved_by_errors) return make("small.error", `Moved by an error: ${cases} could not be run`);
  return make("small.error", `Includes ${cases} with an error`);
}

function amount(name, metric) {
  let value = "–";
  if (metric.value !== null) {
    value = name.endsWith("_ms") ? `${(metric.value / 1000).toFixed(1)} s` : number(metric.value);
  }
  return make("span", {title: name}, AMOUNTS[name] ?? name, " ", make("b", value), " ", verdict(metric));
}

function plot(metric) {
  if (metric.value === null) return make("div.plot");
  const at = (share) => `${Math.min(1, Math.max(0, share)) * 100}%`;
  const limitOf = (threshold) => Number(threshold.replace(/^[<>=\s]+/, ""));
  const hasBaseline = metric.baseline !== null;
  const title = [
    `${percent(metric.value)}, 95% interval ${percent(metric.low)} to ${percent(metric.high)}`,
    ...hasBaseline ? [`baseline ${percent(metric.baseline)}`] : [],
    ...metric.thresholds.map((threshold) => `threshold ${threshold}`),
  ].join("; ");
  return make(`div.plot.${toneOf(metric)}`, {title, role: "img", ariaLabel: title},
    make("i.interval", {style: {left: at(metric.low), width: at(metric.high - metric.low)}}),
    metric.thresholds.map((threshold) => make("i.threshold", {style: {left: at(limitOf(threshold))}})),
    hasBaseline && make("i.baseline", {style: {left: at(metric.baseline)}}),
    make("i.value", {style: {left: at(metric.value)}}));
}

function pointsMoved(metric) {
  if (!metric.change) return metric.change === null ? "–" : "0";
  const points = Math.abs(metric.change * 100);
  return `${metric.change > 0 ? "+" : "−"}${points < 0.05 ? "<0.1" : points.toFixed(1)} pt`;
}

function toneOf(metric) {
  return metric.verdict === "worse" && metric.moved_by_errors ? "error" : metric.verdict ?? "ok";
}

function verdict(metric) {
  if (!metric.verdict) return null;
  const tone = toneOf(metric);
  const labels = {error: "by error", failed: `needs ${metric.thresholds.join(", ")}`};
  return pill(tone, labels[tone] ?? tone);
}

function showCategories() {
  const categories = Object.entries(report.categories);
  byId("categories").hidden = !categories.some(([name]) => name);
  const rows = categories.map(([name, counts]) => {
    const category = name || NO_CATEGORY;
    const bars = Object.entries(OUTCOMES).map(([outcome, {label}]) => counts[outcome] > 0
      && make(`i.${outcome}`, {title: `${counts[outcome]} ${label}`, style: {flexGrow: counts[outcome]}}));
    return make("tr",
      make("td", linkTo("a.link.clip", {category}, category)),
      make("td.wide", make("div.stack", bars)),
      make("td.right.quiet", `${counts.passed}/${counts.n}`));
  });
  fill(byId("categories"), make("h2", "Passed, by category"), make("div.scrolls.short", make("table", make("tbody", rows))));
}

function showDecisions() {
  const names = Object.keys(DECISIONS);
  const rank = (expected) => names.includes(expected) ? names.indexOf(expected) : names.length;
  const entries = Object.entries(report.confusion).sort(([a], [b]) => rank(a) - rank(b));
  byId("decisions").hidden = !entries.length;
  const columns = names.filter((got) =>
    entries.some(([expected, counts]) => counts[got] || expected.split(" or ").includes(got)));

  const cell = (expected, got, count) => {
    if (!count) return make("td.quiet", "·");
    const tone = expected.split(" or ").includes(got) ? "passed" : "failed";
    const link = linkTo(`a.cell.${tone}`, {expected, decision: got}, number(count));
    link.title = `Expected ${expected}, got ${got}`;
    return make("td", link);
  };
  const head = make("tr", make("th", "expected ↓ got →"), columns.map((got) => make("th", {scope: "col"}, make("span", got))));
  const rows = entries.map(([expected, counts]) => make("tr",
    make("th", {scope: "row"}, expected), columns.map((got) => cell(expected, got, counts[got]))));
  fill(byId("decisions"),
    make("h2", "Decisions"),
    make("p.hint", "A decision is what is done with the assistant's draft, once it has been checked."),
    make("div.scrolls", make("table", make("thead", head), make("tbody", rows))),
    make("dl.key", columns.map((name) => [make("dt", name), make("dd", DECISIONS[name])])));
}

function showGrades() {
  const grades = Object.entries(GRADES).map(([grade, meaning]) => make("span", gradeBadge(grade), meaning));
  fill(byId("grades"), make("span", "The draft's grade:"), grades);
}
