// A document with its cited spans highlighted, and long stretches between them folded away.

const FOLD_ABOVE = 700;
const CONTEXT = 160;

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

// Each citation is {start, end, tone, label}. Where several overlap, the gravest tone shows.
function highlighted(text, citations) {
  const edges = [...new Set([0, ...citations.flatMap(({start, end}) => [start, end]), Infinity])].sort((a, b) => a - b);
  const units = unitOffsets(text, edges);
  return edges.slice(1).map((end, index) => {
    const start = edges[index];
    const piece = text.slice(units.get(start), units.get(end));
    const covering = citations.filter((citation) => citation.start <= start && end <= citation.end);
    if (!covering.length) return folded(piece, start === 0, end === Infinity);
    const tone = ["bad", "warn", "good"].find((name) => covering.some((citation) => citation.tone === name));
    const mark = make(`mark.${tone}`, piece);
    mark.dataset.labels = [...new Set(covering.map(({label}) => label))].join(" ");
    return mark;
  });
}

function folded(text, isFirst, isLast) {
  const whole = isFirst && isLast;
  if (text.length <= FOLD_ABOVE * (whole ? 4 : 1)) return text;
  const from = boundary(text, whole ? FOLD_ABOVE * 2 : isFirst ? 0 : CONTEXT);
  const to = isLast ? text.length : boundary(text, text.length - CONTEXT);
  const hidden = text.slice(from, to);
  const button = make("button.fold", {onclick: () => button.replaceWith(hidden)}, `Show ${number(hidden.length)} more characters`);
  return [text.slice(0, from), button, text.slice(to)];
}

// The start of a line near `index`, or of a word, or at least of a character.
function boundary(text, index) {
  if (index === 0) return 0;
  const ahead = text.slice(index, index + CONTEXT / 2);
  const space = ahead.includes("\n") ? ahead.indexOf("\n") : ahead.search(/\s/);
  if (space >= 0) return index + space + 1;
  return text.codePointAt(index - 1) > 0xffff ? index + 1 : index;
}

function evidence(documents, citations) {
  if (!documents.length) return make("p.quiet", "There is no evidence.");
  return make("div.documents", documents.map(({id, text}) => make("section.document",
    id !== "evidence" && make("h5", id),
    prose(highlighted(report.texts[text], citations.filter((citation) => citation.document === id))))));
}
