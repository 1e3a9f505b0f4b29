// The report, and the small pieces that every part of the page is made of.

const report = JSON.parse(document.getElementById("report").textContent);

const OUTCOMES = {error: "error", failed: "failed", known_miss: "known miss", passed: "passed"};
const DECISIONS = ["accept", "partial", "needs_info", "hypothesis", "contradiction", "verifier_error", "error"];
const NO_CATEGORY = "(no category)";

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

// make("p.quiet", {title: "..."}, child, ...). A string child is always a text node.
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    const {style, ...properties} = children.shift();
    Object.assign(element, properties);
    Object.assign(element.style, style);
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const prose = (text) => make("p.prose", {dir: "auto"}, text);
const pill = (kind, text) => make(`span.pill.${kind}`, text);

function gradeBadge(grade) {
  const title = grade ? `Grade ${grade}: ${report.grades[grade]}` : "No grade: unverified";
  return make(`span.grade.grade-${grade ?? "none"}`, {title}, grade ?? "–");
}

// A rate short of either end is never rounded to it.
function percent(share) {
  const rounded = Math.round(share * 100);
  if (share > 0 && rounded === 0) return "<1%";
  return share < 1 && rounded === 100 ? ">99%" : `${rounded}%`;
}
