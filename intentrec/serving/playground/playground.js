// Text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const RANKED = 8;
const PAUSE_MS = 120;

let earlier = null; // the result of the turn before, while a form is being filled
let asked = 0;
let timer;

function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function fillTable(id, rows) {
  byId(id).replaceChildren(...rows.map((cells) => element("tr", ...cells.map((cell) => element("td", cell)))));
}

async function call(path, body) {
  const token = byId("token").value.trim();
  const headers = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { headers, ...(body && { method: "POST", body: JSON.stringify(body) }) });
  if (response.status === 401) {
    byId("login").hidden = false;
    throw new Error(token ? "That is not this server's token." : "This server needs its token. Enter it above.");
  }
  const content = await response.json();
  if (!response.ok) throw new Error(content.error);
  return content;
}

async function explain(text) {
  if (!byId("bot").length) {
    const bots = await call("bots");
    byId("bot").replaceChildren(...bots.map((bot) => new Option(bot.name, bot.name)));
    byId("bots").hidden = bots.length < 2;
  }
  if (!text.trim()) return null;
  const prefix = byId("bots").hidden ? "" : `bots/${encodeURIComponent(byId("bot").value)}/`;
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  return call(`${prefix}explain`, { text, after: earlier, timezone });
}

// Offsets count code points, which a JavaScript string does not.
function withSpans(text, spans, make) {
  const points = Array.from(text);
  const parts = [];
  let at = 0;
  for (const span of spans) {
    if (span.start < at) continue;
    parts.push(points.slice(at, span.start).join(""), make(span, points.slice(span.start, span.end).join("")));
    at = span.end;
  }
  return [...parts, points.slice(at).join("")];
}

function slotMark(match, text) {
  const mark = element("mark", text);
  mark.dataset.slot = match.slot;
  mark.classList.toggle("negated", match.negated);
  return mark;
}

function showResult(result) {
  byId("intent").textContent = result.intent ?? (result.negated ? `None: declines ${result.negated}` : "None");
  byId("marked").replaceChildren(...withSpans(result.text, result.entities, slotMark));
  fillTable("slots", Object.entries(result.slots).map(([slot, value]) => [slot, JSON.stringify(value)]));
  byId("missing").textContent = isOpenForm(result) ? `Missing: ${result.missing.join(", ")}. Press Enter to answer.` : "";
  const bar = (value) => Object.assign(element("progress"), { value });
  fillTable("ranking", result.ranking.slice(0, RANKED).map(([name, score]) => [name, bar(score), score.toFixed(2)]));
  byId("json").textContent = JSON.stringify(result, null, 2);
}

function showExplanation({ result, reason, threshold, attention, nearest }) {
  showResult(result);
  byId("reason").textContent = reason;
  byId("threshold").textContent = `threshold ${threshold.toFixed(2)}`;
  const most = Math.max(1e-9, ...attention.map((word) => word.weight));
  const shaded = (word, text) => {
    const span = Object.assign(element("span", text), { title: `${Math.round(100 * word.weight)}%` });
    span.style.setProperty("--weight", `${(55 * word.weight) / most}%`);
    return span;
  };
  byId("attention").replaceChildren(...withSpans(result.text, attention, shaded));
  fillTable("nearest", nearest.map((near) => [near.similarity.toFixed(2), near.text, near.intent ?? "None"]));
}

const isOpenForm = (result) => result?.intent && result.missing.length;

async function update() {
  clearTimeout(timer);
  const turn = ++asked;
  let explanation = null;
  let problem = "";
  try {
    explanation = await explain(byId("text").value);
  } catch (error) {
    problem = error.message;
  }
  if (turn !== asked) return null;
  Object.assign(byId("error"), { textContent: problem, hidden: !problem });
  byId("answer").hidden = !explanation;
  if (explanation) showExplanation(explanation);
  return explanation?.result;
}

function continueFrom(result) {
  earlier = result;
  byId("earlier").hidden = !result;
  byId("earlier").firstElementChild.textContent = result ? `After “${result.text}”:` : "";
  byId("text").placeholder = result ? `${result.missing[0]}?` : "Type a sentence";
  byId("text").value = "";
  byId("text").focus();
  update();
}

function updateSoon() {
  clearTimeout(timer);
  timer = setTimeout(update, PAUSE_MS);
}

byId("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const result = await update();
  if (isOpenForm(result)) continueFrom(result);
});
byId("text").addEventListener("input", updateSoon);
byId("token").addEventListener("input", updateSoon);
byId("bot").addEventListener("change", () => (earlier ? continueFrom(null) : update()));
byId("restart").addEventListener("click", () => continueFrom(null));
update();
