// The top of the page. Each count in it is a way into the cases behind it.

function showRun() {
  const {run, reprompts, gate} = report;
  const sources = {replay: "replayed", record: "recorded", rerecord: "recorded afresh", live: "live"};
  const facts = report.mode === "mock"
    ? ["mock mode: no model, the checks alone"]
    : [report.model, `${report.mode} mode`, sources[run.source]];
  facts.push(plural(report.cases.length, "case"), run.compared ? "against the baseline" : "no baseline");
  fill(byId("run"), "pytest-verity · ", facts.join(" · "));

  const notes = [...report.notes];
  if (reprompts.reprompted) {
    notes.push(`${reprompts.reprompted} reprompted, ${reprompts.improved} improved, ${plural(reprompts.extra_calls, "extra call")}.`);
  }
  if (report.vanished.length) notes.push(`In the baseline, but gone: ${report.vanished.join(", ")}`);
  fill(byId("notes"), gate.advice && make("p.advice", gate.advice), notes.map((note) => make("p.quiet", note)));

  const total = (name, label, count, filter) =>
    make(`button.total.${name}`, {disabled: !count, onclick: () => focusOn(filter)}, make("b", number(count)), label);
  fill(
    byId("totals"),
    Object.entries(OUTCOMES).reverse().map(([outcome, label]) =>
      total(outcome, label, report.cases.filter((item) => item.outcome === outcome).length, {outcome})),
    run.compared && ["regressed", "fixed"].map((change) => total(change, change, report[change].length, {change})),
  );
}

function showMetrics() {
  const metrics = Object.entries(report.metrics);
  const compared = report.run.compared;
  const judged = metrics.some(([, metric]) => metric.verdict);
  const legend = make("p.legend",
    make("span", make("i.value"), "this run"),
    make("span", make("i.interval"), "95% interval"),
    compared && make("span", make("i.baseline"), "baseline"),
    metrics.some(([, metric]) => metric.kind === "rate" && metric.thresholds.length) && make("span", make("i.threshold"), "threshold"),
    make("span", "↓ lower is better"));
  const head = make("tr",
    make("th", "Metric"), make("th.right", "Rate"), make("th.right", "Cases"),
    make("th", make("div.axis", make("span", "0"), make("span", "50%"), make("span", "100%"))),
    compared && make("th.right", "Change"), judged && make("th", "Verdict"));
  const rows = metrics.filter(([, metric]) => metric.kind === "rate").map(([name, metric]) => make("tr",
    make("td", make("button.link",
      {disabled: !metric.n, title: "Show the cases that count against it", onclick: () => focusOn({metric: name})},
      name, metric.lower_is_better && "\u00a0↓")),
    make("td.right", metric.value === null ? "–" : make("b", percent(metric.value))),
    make("td.right.quiet", metric.n ? `${metric.count}/${metric.n}` : "none"),
    make("td.wide", plot(metric)),
    compared && make("td.right.quiet", change(metric)),
    judged && make("td", verdict(metric))));
  const amounts = metrics
    .filter(([, metric]) => metric.kind !== "rate" && (metric.value !== null || metric.verdict))
    .map(([name, metric]) => make("span", name, " ", make("b", metric.value === null ? "–" : number(metric.value)), " ", verdict(metric)));
  fill(byId("metrics"),
    make("div.heading", make("h2", "Metrics"), legend),
    make("div.scrolls", make("table", make("thead", head), make("tbody", rows))),
    amounts.length > 0 && make("p.amounts.quiet", amounts));
}

function plot(metric) {
  if (metric.value === null) return make("div.plot");
  const at = (share) => `${Math.min(1, Math.max(0, share)) * 100}%`;
  const known = metric.baseline !== null;
  const title = `${percent(metric.value)}, 95% interval ${percent(metric.low)} to ${percent(metric.high)}`
    + (known ? `; baseline ${percent(metric.baseline)}` : "")
    + metric.thresholds.map((threshold) => `; threshold ${threshold}`).join("");
  return make(`div.plot.${metric.verdict ?? "ok"}`, {title, role: "img", ariaLabel: title},
    make("i.interval", {style: {left: at(metric.low), width: at(metric.high - metric.low)}}),
    metric.thresholds.map((text) => make("i.threshold", {style: {left: at(Number(text.replace(/^[<>=\s]+/, "")))}})),
    known && make("i.baseline", {style: {left: at(metric.baseline)}}),
    make("i.value", {style: {left: at(metric.value)}}));
}

function change(metric) {
  if (metric.change === null) return "–";
  const points = Math.abs(metric.change * 100);
  return points ? `${metric.change > 0 ? "+" : "−"}${points < 0.05 ? "<0.1" : points.toFixed(1)} pt` : "0";
}

function verdict(metric) {
  if (!metric.verdict) return null;
  const limits = metric.thresholds.join(", ");
  return metric.verdict === "failed" ? pill("failed", `needs ${limits}`) : pill(metric.verdict, metric.verdict);
}

function showCategories() {
  const rows = Object.entries(report.categories).map(([name, counts]) => make("tr",
    make("td", make("button.link.clip", {title: name, onclick: () => focusOn({category: name || NO_CATEGORY})}, name || NO_CATEGORY)),
    make("td.wide", make("div.stack", Object.entries(OUTCOMES).reverse().map(([outcome, label]) =>
      counts[outcome] > 0 && make(`i.${outcome}`, {title: `${counts[outcome]} ${label}`, style: {flexGrow: counts[outcome]}})))),
    make("td.right.quiet", `${counts.passed}/${counts.n}`)));
  fill(byId("categories"), make("h2", "Passed, by category"), make("div.scrolls.short", make("table", make("tbody", rows))));
}

function showConfusion() {
  const entries = Object.entries(report.confusion);
  const rank = (expected) => DECISIONS.includes(expected) ? DECISIONS.indexOf(expected) : DECISIONS.length;
  entries.sort(([a], [b]) => rank(a) - rank(b));
  const columns = DECISIONS.filter((got) => entries.some(([expected, row]) => row[got] || expected === got));
  const rows = entries.map(([expected, row]) => make("tr", make("th", {scope: "row"}, expected), columns.map((got) => {
    if (!row[got]) return make("td.quiet", "·");
    const right = expected.split(" or ").includes(got);
    const title = `Expected ${expected}, got ${got}`;
    return make("td", make(`button.cell.${right ? "passed" : "failed"}`, {title, onclick: () => focusOn({expected, decision: got})}, number(row[got])));
  })));
  const head = make("tr", make("th", "expected ↓ got →"), columns.map((got) => make("th", {scope: "col"}, got)));
  fill(byId("confusion"), make("h2", "Decisions"), make("div.scrolls", make("table", make("thead", head), make("tbody", rows))));
}
