// Finding words and "whole phrases" in the cases, and marking them. Capitals and accents don't matter.

const MOST_HITS = 200; // that are marked in one piece of text

const normalised = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ς", "σ");

// A phrase in any keyboard's quotation marks, which may not be closed yet, or else a word.
const TERM = /["“”„«]([^"“”»]*)["“”»]?|\S+/g;

// A pattern for each word and phrase of the search.
function searchTerms() {
  return [...normalised(view.search ?? "").matchAll(TERM)].flatMap(([word, phrase]) => {
    const text = (phrase ?? word).trim();
    const source = text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
    // The phrase "10 ml" is not in "110 ml" or in "0.10 ml".
    const start = phrase && /^\w/.test(text) ? "(?<!\\w|\\d[.,](?=\\d))" : "";
    return text ? [new RegExp(start + source, "g")] : [];
  });
}

const isIn = (text, term) => text.search(term) >= 0;

// By case, and by the position of a document's text, which many cases may share.
const searchable = new Map();

function searchableText(key, compute) {
  if (!searchable.has(key)) searchable.set(key, normalised(compute()));
  return searchable.get(key);
}

function textOfCase(item) {
  const claims = item.claims.map((claim) =>
    [claim.text, claim.status, spaced(claim.status), claim.reason, claim.working]);
  return [
    item.id, item.path, item.category, item.tags, item.question, item.asker,
    item.history.map((turn) => turn.content), item.documents.map(({id}) => id),
    item.draft, item.answer, item.baseline?.draft, claims,
    item.decision, OUTCOMES[item.outcome].label, changeOf(item), item.misses, item.error,
    item.expected.reference, item.expected.criteria, item.called.now,
  ].flat(Infinity).join("\0"); // so that no phrase runs from one into the next
}

// A test of whether a case has the word or the phrase.
function hasTerm(term) {
  const inDocument = report.texts.map((text, index) => isIn(searchableText(index, () => text), term));
  return (item) => isIn(searchableText(item, () => textOfCase(item)), term)
    || item.documents.some(({text}) => inDocument[text]);
}

// Where the searched words are in a text, as [start, end] pairs in order.
function hitsIn(text) {
  const terms = searchTerms();
  if (!terms.some((term) => isIn(normalised(text), term))) return [];

  // Normalising changes lengths, so note where in the text each new character comes from.
  let plain = "";
  const origins = [];
  let offset = 0;
  for (const character of text) {
    plain += normalised(character);
    while (origins.length < plain.length) origins.push(offset);
    offset += character.length;
  }
  origins.push(offset);

  const hits = [];
  for (const term of terms) {
    for (const found of [...plain.matchAll(term)].slice(0, MOST_HITS)) {
      let end = found.index + found[0].length;
      while (origins[end] === origins[end - 1]) end++; // never part of a character
      hits.push([origins[found.index], origins[end]]);
    }
  }
  return hits.sort(([a], [b]) => a - b);
}

function markHits(element) {
  if (!searchTerms().length) return;
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    if (node.parentElement.closest("h4, dt, .hint, .fold")) continue; // the page's own words
    const pieces = [];
    let done = 0;
    for (const [start, end] of hitsIn(node.data)) {
      if (end <= done) continue;
      const from = Math.max(start, done);
      pieces.push(node.data.slice(done, from), make("mark.hit", node.data.slice(from, end)));
      done = end;
    }
    if (pieces.length) node.replaceWith(...pieces, node.data.slice(done));
  }
}
