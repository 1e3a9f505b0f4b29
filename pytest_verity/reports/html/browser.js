// The list of cases, with its filters and search. Rows are made a page at a time, as it scrolls.

const PAGE = 100;
const FACETS = {
  outcome: (item) => item.outcome,
  change: (item) => item.change,
  category: (item) => item.category || NO_CATEGORY,
  expected: (item) => item.expected.decision.join(" or "),
  decision: (item) => item.decision ?? "error",
  grade: (item) => item.grade ?? "none",
};

const urgency = (item) => Object.keys(OUTCOMES).indexOf(item.outcome) * 2 + (item.change ? 0 : 1);
const cases = [...report.cases].sort((a, b) => urgency(a) - urgency(b));
const view = {matches: [], metric: null, current: null, rows: new Map()};
const searchable = new Map();

const folding = (text) => text.normalize("NFKC").toLowerCase();

function remembered(key, compute) {
  if (!searchable.has(key)) searchable.set(key, folding(compute()));
  return searchable.get(key);
}

function holds(word) {
  const inText = report.texts.map((text, index) => remembered(index, () => text).includes(word));
  const ownText = (item) => [
    item.id, item.path, item.category, item.question, item.draft, item.answer, item.error,
    ...item.tags, ...item.misses, ...item.documents.map(({id}) => id),
  ].join("\n");
  return (item) => remembered(item, () => ownText(item)).includes(word) || item.documents.some(({text}) => inText[text]);
}

function applyFilters() {
  const tests = folding(byId("search").value).split(/\s+/).filter(Boolean).map(holds);
  for (const [name, facet] of Object.entries(FACETS)) {
    const wanted = byId(`filter-${name}`).value;
    byId(`filter-${name}`).classList.toggle("set", wanted !== "");
    if (wanted) tests.push((item) => facet(item) === wanted);
  }
  if (view.metric) tests.push((item) => item.scores[view.metric] === report.metrics[view.metric].lower_is_better);
  view.matches = cases.filter((item) => tests.every((test) => test(item)));

  const all = plural(cases.length, "case");
  fill(byId("count"), tests.length ? `${number(view.matches.length)} of ${all}` : all, view.metric && ` against ${view.metric}`);
  byId("clear").hidden = !tests.length;
  view.rows.clear();
  fill(byId("list")).scrollTop = 0;
  addRows(PAGE);
  openCase(view.matches.includes(view.current) ? view.current : view.matches[0]);
}

function addRows(upTo) {
  for (const item of view.matches.slice(view.rows.size, upTo)) {
    const row = make(`button.row.${item.outcome}`, {tabIndex: -1, onclick: () => choose(item)},
      gradeBadge(item.grade),
      make("span.summary", make("b.clip", item.id), make("span.clip.quiet", {dir: "auto"}, item.question)),
      (item.outcome !== "passed" || item.change === "fixed") && (["regressed", "fixed"].includes(item.change)
        ? pill(item.change, item.change)
        : pill(item.outcome, OUTCOMES[item.outcome])));
    view.rows.set(item, row);
    byId("list").append(row);
  }
}

function openCase(item) {
  Object.assign(view.rows.get(view.current) ?? {}, {ariaCurrent: null, tabIndex: -1});
  view.current = item;
  showCase(item);
  if (!item) return;
  addRows(view.matches.indexOf(item) + 2);
  const row = Object.assign(view.rows.get(item), {ariaCurrent: "true", tabIndex: 0});
  const list = byId("list");
  list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, row.offsetTop + row.offsetHeight - list.clientHeight));
}

function choose(item) {
  openCase(item);
  view.rows.get(item).focus({preventScroll: true});
  history.replaceState(null, "", `#${new URLSearchParams({case: item.id})}`);
}

function setFilters({metric = null, ...facets}) {
  view.metric = metric;
  byId("search").value = "";
  for (const name in FACETS) byId(`filter-${name}`).value = facets[name] ?? "";
  applyFilters();
}

function focusOn(filters) {
  setFilters(filters);
  byId("cases").scrollIntoView();
}

function followLink() {
  const id = new URLSearchParams(location.hash.slice(1)).get("case");
  const item = cases.find((candidate) => candidate.id === id);
  if (!item) return;
  view.current = item;
  focusOn({});
}

function showFilters() {
  for (const [name, facet] of Object.entries(FACETS)) {
    const values = [...new Set(cases.map(facet))].filter(Boolean).sort();
    const label = (value) => name === "outcome" ? OUTCOMES[value] : value;
    byId("filters").append(make("select",
      {id: `filter-${name}`, ariaLabel: name, hidden: !values.length, onchange: applyFilters},
      make("option", {value: ""}, `Any ${name === "expected" ? "expectation" : name}`),
      values.map((value) => make("option", {value}, `${name}: ${label(value)}`))));
  }
  byId("search").oninput = applyFilters;
  byId("clear").onclick = () => setFilters({});
  const list = byId("list");
  list.onscroll = () => {
    if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) addRows(view.rows.size + PAGE);
  };
  list.onkeydown = (event) => {
    const index = view.matches.indexOf(view.current);
    const next = view.matches[{ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: view.matches.length - 1}[event.key]];
    if (!next) return;
    event.preventDefault();
    choose(next);
  };
}

showRun();
showMetrics();
showCategories();
showConfusion();
showFilters();
applyFilters();
followLink();
addEventListener("hashchange", followLink);
