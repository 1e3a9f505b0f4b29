// The top of the page. Each count in it is a link to the cases behind it.

function showRun() {
  const {run, gate} = report;
  const facts = report.mode === "mock"
    ? ["mock mode: no model, only rule-based checks"]
    : [report.model, SOURCES[run.source]];
  fill(byId("run"), ["pytest-verity", ...facts, !run.compared && "no baseline"].filter(Boolean).join(" · "));

  const notes = [...report.notes];
  if (report.vanished.length) notes.push(`In the baseline, but gone: ${report.vanished.join(", ")}`);
  fill(byId("notes"), gate.advice && make("p.advice", gate.advice), notes.map((note) => quiet(note)));
}

const countOf = (filter) => report.cases.filter(matcher(filter)).length;

// A link for each of the headline's counts.
function linkMistakes() {
  const links = Object.entries(report.deeds).map(([mistake, deed]) => {
    const count = countOf({mistake});
    return count > 0 && linkTo("a", {mistake}, `See the ${number(count)} that ${deed}`);
  });
  fill(byId("mistakes"), links);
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

// Each case has one outcome, so these add up to the number of cases.
function showTotals() {
  const tiles = Object.entries(OUTCOMES).map(([outcome, {label, plural: many = label, meaning}]) => {
    const count = countOf({outcome});
    const content = [make("span", make("b", number(count)), " ", count === 1 ? label : many), make("small", meaning)];
    return count ? linkTo(`a.total.${outcome}`, {outcome}, content) : make("div.total.none", content);
  });
  fill(byId("totals"), make("h2", plural(report.cases.length, "case")), make("div.tiles", tiles));
}

// These are the same cases over again, so they are not drawn as tiles.
function showChanges() {
  byId("changes").hidden = !report.run.compared;
  const entries = Object.entries(CHANGES).map(([change, meaning]) => {
    const count = countOf({change});
    return count > 0 && make("li", linkTo(`a.${change}`, {change}, `${number(count)} ${change}`), make("span.quiet", ` · ${meaning}`));
  });
  fill(byId("changes"), make("h2", "Of those, since the baseline"),
    entries.some(Boolean) ? make("ul", entries) : quiet("No change was found."));
}

function showMetrics() {
  const rates = Object.values(report.metrics).filter((metric) => metric.kind === "rate");
  const {compared} = report.run;
  const judged = rates.some((metric) => metric.verdict);
  byId("metrics").hidden = !report.cases.length;

  const legend = make("p.legend",
    make("span", make("i.value"), "this run"),
    make("span", make("i.interval"), "likely range (95% interval)"),
    compared && make("span", make("i.baseline"), "baseline"),
    rates.some((metric) => metric.thresholds.length) && make("span", make("i.threshold"), "threshold"));
  const head = (title) => make("tr.group",
    make("th", {scope: "rowgroup"}, make("h2", title)), make("th.right", "Rate"), make("th.right", "Cases"),
    make("th", make("div.axis", make("span", "0"), make("span", "100%"))),
    compared && make("th.right", "Change"), judged && make("th", "Verdict"));
  const row = (name, metric = report.metrics[name]) => make("tr",
    make("td.name", metricLink(name, metric),
      make("small", name, metric.lower_is_better && " · lower is better", thresholds(metric)),
      metric.caveat && make("small.error", metric.caveat)),
    make("td.right.rate", metric.value === null ? "–" : make("b", percent(metric.value))),
    make("td.right.quiet", metric.n ? `${metric.count}/${metric.n}` : "none"),
    make("td.drawn", plot(metric)),
    compared && make("td.right.quiet.moved", pointsMoved(metric)),
    judged && make("td.verdict", verdict(metric)));
  const groups = Object.entries(report.groups);
  const isOfRates = ([, names]) => report.metrics[names[0]].kind === "rate";
  fill(byId("metrics"),
    make("table", groups.filter(isOfRates).map(([title, names]) => make("tbody", head(title), names.map((name) => row(name))))),
    legend,
    groups.filter((group) => !isOfRates(group)).map(([title, names]) => make("p.amounts.quiet", make("b", title), names.map(amount))));
}

// It leads to the cases that count against the rate or, if none does, to all that the rate is about.
function metricLink(name, metric) {
  if (!metric.n) return metric.label;
  const isClean = !countOf({metric: name});
  const link = linkTo("a.link", isClean ? {among: name} : {metric: name}, metric.label);
  link.title = isClean ? "Show its cases" : "Show the cases that count against it";
  return link;
}

// Such as " · must be at least 90%".
function thresholds(metric, shown = (share) => `${Number((share * 100).toPrecision(12))}%`) {
  return metric.thresholds.map((threshold) => {
    const [comparison, bound] = threshold.split(" ");
    return ` · must be ${COMPARISONS[comparison]} ${shown(Number(bound))}`;
  });
}

function amount(name) {
  const metric = report.metrics[name];
  const shown = (value) => name.endsWith("_ms") ? `${number(Number((value / 1000).toPrecision(3)))} s` : number(value);
  const value = metric.value === null ? "–" : shown(metric.value);
  return make("span", {title: name}, metric.label, " ", make("b", value), thresholds(metric, shown), " ", verdict(metric));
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
  if (tone === "error") return pill(tone, "by error", "Worse only because a case could not be run");
  return pill(tone, tone);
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
  fill(byId("grades"), make("span", "Grade for keeping to the evidence:"), grades);
}
