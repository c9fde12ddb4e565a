// The conversation. The server keeps no state, so each turn is read after the request that is still open.
import { byId, showExplanation, turnParts } from "./view.js";

const PAUSE_MS = 150;
const POLL_MS = 2000;
const TIMEOUT_MS = 60_000;

let turns = [];
let draft = null; // what is typed but not sent, as a turn
let chosen = null; // the turn that is explained, if not the last
let model = null; // what the server said of the bot whose answers are on the page
let reading = false;
let pause;

// The server cannot answer now. Unlike a refusal, this says nothing about the message, so it is sent again.
class Outage extends Error {}

async function call(path, body) {
  // No token has other characters, and a header cannot hold them.
  const token = byId("token").value.trim().replace(/[^ -~]/g, "?");
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const options = { headers, signal: AbortSignal.timeout(TIMEOUT_MS), ...(body && { method: "POST", body: JSON.stringify(body) }) };
  const response = await fetch(path, options).catch(() => null);
  const content = await response?.json().catch(() => null);
  if (response?.status === 401) {
    byId("login").hidden = false;
    throw new Outage(token ? "That is not this server's token." : "This server needs its token. Enter it above.");
  }
  if (!response || response.status > 500 || (response.ok && !content)) {
    throw new Outage(content?.error ?? "The server does not answer. Is intentrec serve still running? This page keeps trying.");
  }
  if (!response.ok) throw new Error(content?.error ?? `A proxy in front of the server answered ${response.status}.`);
  return content;
}

function showError(message) {
  if (byId("error").textContent !== message) Object.assign(byId("error"), { textContent: message, hidden: !message });
}

function newTurn(text, tag) {
  const turn = { text, node: Object.assign(document.createElement(tag), { className: "turn" }) };
  turn.node.addEventListener("click", (event) => {
    chosen = turn;
    showChosen();
    if (event.target.matches("button")) byId("why").scrollIntoView({ block: "nearest" });
  });
  return turn;
}

// The turn that the next one may answer or correct. A question in between leaves an unfinished request open.
function openRequest(earlier) {
  let open = null;
  for (const turn of earlier) {
    const result = turn.explanation?.result;
    const before = open?.explanation.result;
    if (result?.negated && result.negated === before?.intent) open = null;
    const aside = open && before.missing.length && !result?.missing.length && !result?.entities.length;
    if (result?.intent && !aside) open = turn;
  }
  return open;
}

// Where each value is from. One that is neither in the text nor carried over can only be a default.
function sourcesOf(result, open) {
  const before = open?.explanation.result;
  const source = (slot) => {
    if (result.entities.some((match) => match.slot === slot && !match.negated)) return "";
    const given = before?.intent === result.intent && Object.hasOwn(before.slots, slot) && open.sources.get(slot) !== "default";
    const kept = () => [result.slots[slot]].flat().every((value) => [before.slots[slot]].flat().some((old) => same(old, value)));
    return given && kept() ? "said earlier" : "default";
  };
  return new Map(Object.keys(result.slots).map((slot) => [slot, source(slot)]));
}

const same = (first, second) => JSON.stringify(first) === JSON.stringify(second);

function showChosen() {
  const shown = chosen ?? draft ?? turns.at(-1);
  for (const turn of [...turns, draft]) turn?.node.classList.toggle("chosen", turn === shown);
  showExplanation(shown?.explanation);
  const missing = openRequest(turns)?.explanation.result.missing[0];
  byId("text").placeholder = missing ? `${missing}?` : "Type a message";
}

function show(turn) {
  turn?.node.replaceChildren(...turnParts(turn));
  showChosen();
  if (!chosen) byId("log").scrollTop = byId("log").scrollHeight;
}

// One turn at a time and in order, since each rests on those before it.
async function readPending() {
  if (reading || !model) return;
  reading = true;
  for (let turn; (turn = [...turns, draft].find((each) => each && !(each.explanation || each.problem || each.typing))); ) {
    const asked = model;
    const open = openRequest(turn === draft ? turns : turns.slice(0, turns.indexOf(turn)));
    const prefix = byId("bots").hidden ? "" : `bots/${encodeURIComponent(asked.name)}/`;
    const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
    try {
      const explanation = await call(`${prefix}explain`, { text: turn.text, after: open?.explanation.result, timezone });
      if (asked !== model) continue;
      const was = turn.earlierIntent === (explanation.result.intent ?? "None") ? null : turn.earlierIntent;
      Object.assign(turn, { explanation, was, sources: sourcesOf(explanation.result, open) });
      showError("");
    } catch (error) {
      if (error instanceof Outage) {
        showError(error.message);
        break;
      }
      if (asked === model) turn.problem = error.message;
    }
    show(turn);
  }
  reading = false;
}

// With another model, be it picked or swapped in by --watch, the whole conversation is read again.
async function checkModel() {
  try {
    const bots = await call("bots");
    const names = bots.map((bot) => bot.name);
    if (!same(names, Array.from(byId("bot").options, (option) => option.value))) {
      byId("bot").replaceChildren(...names.map((name) => new Option(name, name)));
    }
    byId("bots").hidden = bots.length < 2;
    showError("");
    const current = bots[byId("bot").selectedIndex];
    if (!same(current, model)) {
      model = current;
      for (const turn of [...turns, draft].filter(Boolean)) {
        if (turn.explanation) turn.earlierIntent = turn.explanation.result.intent ?? "None";
        turn.explanation = turn.problem = null;
        show(turn);
      }
    }
    readPending();
  } catch (error) {
    showError(error.message);
  }
}

function typed() {
  const text = byId("text").value;
  draft = text.trim() ? Object.assign(newTurn(text, "div"), { typing: true }) : null;
  chosen = null;
  byId("draft").replaceChildren(...(draft ? [draft.node] : []));
  show(draft);
  clearTimeout(pause);
  pause = setTimeout(() => {
    if (draft) draft.typing = false;
    readPending();
  }, PAUSE_MS);
}

// Nothing here waits, so what is typed next belongs to the next message.
byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (!byId("text").value.trim()) return;
  const turn = newTurn(byId("text").value, "li");
  turns.push(turn);
  byId("turns").append(turn.node);
  byId("text").value = "";
  byId("text").focus();
  typed();
  show(turn);
  readPending();
});
byId("restart").addEventListener("click", () => {
  turns = [];
  byId("turns").replaceChildren();
  byId("text").focus();
  typed();
});
byId("text").addEventListener("input", typed);
byId("token").addEventListener("input", checkModel);
byId("bot").addEventListener("change", checkModel);

typed();
for (;;) {
  if (!document.hidden) await checkModel();
  await new Promise((resume) => setTimeout(resume, POLL_MS));
}
