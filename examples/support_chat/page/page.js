// The chat page. Whatever a user or a model wrote is only ever set as text, never as HTML.

const $ = (id) => document.getElementById(id);
const FAILED = "Sorry, something went wrong. Please try again.";
const KEPT_TURNS = 20;
let history = [];

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children.filter(Boolean));
  return made;
}

const paragraph = (text) => Object.assign(element("p", "text", text), {dir: "auto"});
const note = (text) => text && element("p", "note", text);

function show(bubble, ...children) {
  bubble.replaceChildren(...children.filter(Boolean));
  bubble.scrollIntoView({block: "nearest"});
}

function claimItem(claim) {
  const spans = claim.spans.map((span) => element("blockquote", "", `${span.text} (${span.document})`));
  const status = element("b", claim.verified ? "good" : "bad", claim.status.replace("_", " "));
  return element("li", "", status, " ", claim.text, note(claim.reason), ...spans);
}

function attemptSection(attempt, index, trace) {
  const title = trace.attempts.length > 1 ? `Draft ${index + 1}${index === trace.kept ? ", kept" : ""}` : "Draft";
  const heading = element("h2", "", `${title}: grade ${attempt.grade ?? "none"}`);
  return element("section", "", heading, paragraph(attempt.draft), element("ul", "", ...attempt.claims.map(claimItem)));
}

// The server sends a trace only to those whom the policy admits.
function traceParts(trace) {
  if (!trace) return [];
  const attempts = trace.attempts.map((attempt, index) => attemptSection(attempt, index, trace));
  const summary = element("summary", "", "How this was checked");
  return [
    element("p", "note", "The draft’s grade: ", element("span", `badge grade-${trace.grade ?? "none"}`, trace.badge)),
    note(trace.reprompt_notice),
    element("details", "", summary, note(`Why: ${trace.explanation}`), ...attempts, note(trace.model_notice)),
  ];
}

function showResult(bubble, result, draft) {
  const sources = new Set(result.claims.flatMap((claim) => claim.spans.map((span) => span.document)));
  const isReplaced = draft && !draft.trimEnd().endsWith(result.answer);
  show(
    bubble,
    paragraph(result.answer),
    note(isReplaced && "This replaces the draft, which could not be confirmed."),
    note(sources.size && `From ${[...sources].join(", ")}`),
    ...traceParts(result.trace),
  );
}

async function* jsonLines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

// The result, and any draft that was shown before it.
async function answerTo(question, bubble) {
  const streams = $("stream").checked;
  const response = await fetch(streams ? "chat/stream" : "chat", {
    method: "POST",
    headers: {"Content-Type": "application/json", Authorization: `Bearer ${$("user").value}`},
    body: JSON.stringify({question, history: history.slice(-KEPT_TURNS)}),
  });
  if (!response.ok) throw new Error(response.statusText);
  if (!streams) return {result: await response.json()};
  let draft = "";
  for await (const {text, result} of jsonLines(response)) {
    if (result) return {result, draft};
    draft += text;
    show(bubble, paragraph(draft), note("A draft, not checked yet…"));
  }
  throw new Error("the stream ended with no result");
}

async function ask(question) {
  if (!question || $("send").disabled) return;
  const bubble = element("div", "bubble answer");
  $("messages").append(element("div", "bubble question", paragraph(question)), bubble);
  show(bubble, note("Writing and checking the answer…"));
  $("send").disabled = $("user").disabled = bubble.ariaBusy = true;
  try {
    const {result, draft} = await answerTo(question, bubble);
    showResult(bubble, result, draft);
    history.push({role: "user", content: question}, {role: "assistant", content: result.answer});
  } catch {
    show(bubble, paragraph(FAILED)); // an unchecked draft must not stay
  }
  $("send").disabled = $("user").disabled = bubble.ariaBusy = false;
}

$("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  ask($("question").value.trim());
  $("question").value = "";
});
$("user").addEventListener("change", () => {
  history = []; // it is another person's conversation, and an agent's has traces in it
  $("messages").replaceChildren();
});
for (const button of $("welcome").querySelectorAll("button")) {
  button.addEventListener("click", () => ask(button.textContent));
}
$("no-model").hidden = (await (await fetch("about")).json()).has_model;
