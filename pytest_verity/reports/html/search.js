// Finding words in the cases, and marking them. Capitals and accents don't matter.

const MOST_HITS = 200; // that are marked in one piece of text

const normalised = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ς", "σ");

const searchWords = () => normalised(view.search ?? "").split(/\s+/).filter(Boolean);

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
  ].flat(Infinity).join("\n");
}

// A test of whether a case has the word.
function hasWord(word) {
  const inDocument = report.texts.map((text, index) => searchableText(index, () => text).includes(word));
  return (item) => searchableText(item, () => textOfCase(item)).includes(word)
    || item.documents.some(({text}) => inDocument[text]);
}

// Where the searched words are in a text, as [start, end] pairs in order.
function hitsIn(text) {
  const words = searchWords();
  if (!words.some((word) => normalised(text).includes(word))) return [];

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
  for (const word of words) {
    let at = plain.indexOf(word);
    for (let count = 0; at >= 0 && count < MOST_HITS; count++) {
      let end = at + word.length;
      while (origins[end] === origins[end - 1]) end++; // never part of a character
      hits.push([origins[at], origins[end]]);
      at = plain.indexOf(word, end);
    }
  }
  return hits.sort(([a], [b]) => a - b);
}

function markHits(element) {
  if (!searchWords().length) return;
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
