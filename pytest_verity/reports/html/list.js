// The list of cases, with its filters. What is on screen is kept in the page's address, so that
// Back and a copied link both bring it back. This script comes last, and starts the page.

const ROWS_AT_A_TIME = 100; // more are made as the list scrolls
const NARROW = matchMedia("(max-width: 760px)"); // as in page.css, where the case is below the list

const causes = report.gate.causes.map((cause) => new Set(cause.cases));
const countsAgainst = (item, name) => item.scores[name] === report.metrics[name]?.lower_is_better;
const metricLabel = (name) => report.metrics[name]?.label;

// Each filter has a title, the values that a case has for it, and perhaps a label for each value.
// One that `isForLinks` stays out of sight until a link sets it.
const FILTERS = {
  mistake: {title: "mistake", values: (item) => item.mistakes, label: (value) => report.deeds[value]},
  outcome: {title: "outcome", values: (item) => [item.outcome], label: (value) => OUTCOMES[value]?.label},
  change: {title: "change", values: (item) => [changeOf(item)]},
  category: {title: "category", values: (item) => [item.category || NO_CATEGORY]},
  expected: {title: "expected", values: (item) => [[...item.expected.decision].sort().join(" or ")], isForLinks: true},
  decision: {title: "decision", values: (item) => [item.error ? "error" : item.decision]},
  grade: {title: "grade", values: (item) => [item.grade ?? "none"]},
  claim: {title: "claim", values: (item) => item.claims.map((claim) => claim.status), label: spaced},
  metric: {
    title: "counts against",
    values: (item) => Object.keys(item.scores).filter((name) => countsAgainst(item, name)),
    label: metricLabel,
    isForLinks: true,
  },
  among: {title: "counted in", values: (item) => Object.keys(item.scores), label: metricLabel, isForLinks: true},
  reason: {
    title: "reason",
    values: (item) => causes.map((ids, index) => ids.has(item.id) && String(index + 1)),
    label: (value) => report.gate.reasons[value - 1],
    isForLinks: true,
  },
};

// Errors come first, then failures, then whatever differs from the baseline.
function urgency(item) {
  const worstFirst = Object.keys(OUTCOMES).reverse().indexOf(item.outcome);
  const needsALook = item.outcome === "error" || item.outcome === "failed" || changeOf(item);
  return (needsALook ? 0 : 100) + worstFirst * 2 + (item.change ? 0 : 1);
}

const cases = [...report.cases].sort((a, b) => urgency(a) - urgency(b));
const rows = new Map(); // by case, for those of `matches` that have a row so far
let view = {}; // the address: `case`, `search`, and a value for each filter that is set
let matches = [];
let listedFor = null; // the address, less its case, that `matches` was worked out for
let current = null;

// The address

function addressOf(state) {
  return `#${new URLSearchParams(Object.entries(state).filter(([, value]) => value))}`;
}

// `control` names the search box or filter that asked. Its changes in a row are one step for Back,
// however many letters or arrow presses they take.
function go(state, {replace = false, control = null} = {}) {
  show(state);
  const address = addressOf(state);
  if (address === (location.hash || "#")) return;
  const isSameStep = replace || (control && history.state?.control === control);
  history[isSameStep ? "replaceState" : "pushState"]({control}, "", address);
}

function followAddress() {
  const wasInCase = NARROW.matches && view.case;
  show(Object.fromEntries(new URLSearchParams(location.hash.slice(1))));
  if (view.case && (NARROW.matches || !rows.has(current))) focusCase();
  else if (wasInCase || Object.keys(view).length) focusList();
}

function jumpToCases(state) {
  go(state);
  focusList();
}

function linkTo(selector, state, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a new tab or window
    event.preventDefault();
    jumpToCases(state);
  };
  return make(selector, {href: addressOf(state), onclick}, children);
}

function focusList() {
  byId(NARROW.matches ? "results" : "cases").scrollIntoView();
  (rows.get(current) ?? byId("count")).focus({preventScroll: true});
}

function focusCase() {
  byId(NARROW.matches ? "case" : "cases").scrollIntoView();
  byId("case").focus({preventScroll: true});
}

// The list

// A test of whether a case passes the filters that are set in `state`.
function matcher(state) {
  const set = Object.entries(FILTERS).filter(([name]) => state[name]);
  return (item) => set.every(([name, {values}]) => values(item).includes(state[name]));
}

function show(state) {
  const left = NARROW.matches && view.case && current; // the list reopens at the case that was open
  view = state;
  const filters = addressOf({...view, case: null});
  if (filters !== listedFor) {
    listedFor = filters;
    showMatches();
  }
  const otherwise = matches.includes(left) ? left : matches[0];
  // A phone has no room for a case beside the list, so it shows only one that was asked for.
  byId("case").classList.toggle("unasked", !view.case && matches.length > 0);
  openCase(view.case ? casesById.get(view.case) : otherwise);
}

function showMatches() {
  const tests = [matcher(view), ...searchTerms().map(hasTerm)];
  matches = cases.filter((item) => tests.every((test) => test(item)));

  // Setting the value while it is being typed would break off the composing of a character.
  const search = view.search ?? "";
  if (byId("search").value !== search) byId("search").value = search;
  for (const name in FILTERS) setFilter(name, view[name] ?? "");
  const filtered = searchTerms().length > 0 || Object.keys(FILTERS).some((name) => view[name]);
  const all = plural(cases.length, "case");
  fill(byId("count"), filtered ? `${number(matches.length)} of ${all}` : all);
  byId("clear").hidden = !filtered;

  rows.clear();
  fill(byId("list")).scrollTop = 0;
  addRows(ROWS_AT_A_TIME);
}

function addRows(upTo) {
  for (const item of matches.slice(rows.size, upTo)) {
    const onclick = () => {
      choose(item);
      if (NARROW.matches) focusCase();
      else byId("case").scrollIntoView({block: "nearest"});
    };
    const summary = make("span.summary", make("b.clip", item.id), make("span.clip.quiet", {dir: "auto"}, item.question));
    const row = make(`button.row.${item.outcome}`, {tabIndex: rows.size ? -1 : 0, onclick}, gradeBadge(item.grade), summary, rowPill(item));
    markHits(summary);
    rows.set(item, row);
    byId("list").append(row);
  }
}

// The one thing that is most worth saying about a case.
function rowPill(item) {
  const change = changeOf(item);
  if (item.outcome === "failed" && change === "edited") return pill("failed", "edited, failed");
  if (change && change !== "new" && !item.error) return pill(change, change, CHANGES[change]);
  const {label, meaning} = OUTCOMES[item.outcome];
  return item.outcome !== "passed" && pill(item.outcome, label, meaning);
}

function openCase(item) {
  current = item;
  if (item) showCase(item);
  else fill(byId("case"), quiet(whyNoCase()));
  if (!matches.includes(item)) {
    byId("list").querySelector("[aria-current]")?.removeAttribute("aria-current");
    return;
  }
  addRows(matches.indexOf(item) + 2);
  // The list is one stop for the Tab key, and the arrow keys move within it.
  for (const row of byId("list").querySelectorAll("[tabindex='0']")) Object.assign(row, {ariaCurrent: null, tabIndex: -1});
  const row = Object.assign(rows.get(item), {ariaCurrent: "true", tabIndex: 0});
  const list = byId("list");
  const lowest = row.offsetTop + row.offsetHeight - list.clientHeight;
  list.scrollTop = Math.min(row.offsetTop, Math.max(list.scrollTop, lowest));
}

function whyNoCase() {
  if (view.case) return `This report has no case “${view.case}”. It may have been renamed or removed, or left out of this run.`;
  return cases.length ? "No case matches." : "No case ran.";
}

function choose(item, options) {
  go({...view, case: item.id}, options);
  rows.get(item).focus({preventScroll: true});
}

function moveInList(event) {
  if (event.altKey || event.metaKey) return; // the browser's own shortcuts
  const index = matches.indexOf(current);
  const next = matches[{ArrowDown: index + 1, ArrowUp: index - 1, Home: 0, End: matches.length - 1}[event.key]];
  if (!next) return;
  event.preventDefault();
  choose(next, {replace: true});
}

// The filters

function option(name, value) {
  const {title, label} = FILTERS[name];
  return make("option", {value}, `${title}: ${label?.(value) ?? value}`);
}

function setFilter(name, value) {
  const select = byId(`filter-${name}`);
  // A link or a metric may ask for a value that no case has, and the reader must see that it did.
  if (![...select.options].some((each) => each.value === value)) select.append(option(name, value));
  select.value = value;
  select.classList.toggle("set", value !== "");
  select.hidden = value === "" && (FILTERS[name].isForLinks || select.options.length === 1);
}

// The open case stays open if it still matches.
function refilter(control, value) {
  const state = {...view, [control]: value};
  const open = casesById.get(view.case);
  show({...state, case: null});
  go({...state, case: matches.includes(open) ? open.id : null}, {control});
}

function showFilters() {
  for (const [name, {title, values}] of Object.entries(FILTERS)) {
    const choices = [...new Set(cases.flatMap(values))].filter(Boolean).sort();
    const onchange = (event) => refilter(name, event.target.value);
    byId("filters").append(make("select", {id: `filter-${name}`, ariaLabel: title, onchange},
      make("option", {value: ""}, `${title}: any`), choices.map((value) => option(name, value))));
  }
  byId("search").oninput = (event) => refilter("search", event.target.value);
  byId("clear").onclick = () => jumpToCases({case: view.case});
  const list = byId("list");
  list.onscroll = () => {
    if (list.scrollTop + 2 * list.clientHeight > list.scrollHeight) addRows(rows.size + ROWS_AT_A_TIME);
  };
  list.onkeydown = moveInList;
}

showRun();
linkMistakes();
linkReasons();
showTotals();
showChanges();
showMetrics();
showCategories();
showDecisions();
showGrades();
showFilters();
followAddress();
addEventListener("hashchange", followAddress);
