// The report, and the small pieces that every part of the page is made of.

const report = JSON.parse(document.getElementById("report").textContent);
const casesById = new Map(report.cases.map((item) => [item.id, item]));

const NO_CATEGORY = "(no category)";

const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const spaced = (name) => name.replaceAll("_", " ");

// make("p.quiet", {title: "..."}, child, ...). A string child is always a text node, and a child
// that is false, null or empty is left out.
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

const prose = (...children) => make("p.prose", {dir: "auto"}, ...children);
const quiet = (...children) => make("p.quiet", ...children);
const pill = (kind, text, title = "") => make(`span.pill.${kind}`, {title}, text);

function gradeBadge(grade) {
  const title = grade ? `Grade ${grade}: ${GRADES[grade]}` : "No grade: the draft was not judged";
  return make(`span.grade.grade-${grade ?? "none"}`, {title}, grade ?? "–");
}

// How a case differs from the baseline, as a key of CHANGES, or null.
function changeOf(item) {
  if (item.edited) return "edited";
  return item.change ?? (item.changed ? "changed" : null);
}

// A rate short of either end is never rounded to it.
function percent(share) {
  const rounded = Math.round(share * 100);
  if (share > 0 && rounded === 0) return "<1%";
  return share < 1 && rounded === 100 ? ">99%" : `${rounded}%`;
}

// Whoever scrolls the page moves the keyboard's focus too.
function jumpTo(element, block = "start") {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({preventScroll: true});
  element.scrollIntoView({block});
}
