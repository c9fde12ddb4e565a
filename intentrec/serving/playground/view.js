// Drawing a turn and its explanation. Text reaches the page only as text nodes, never as markup.
export const byId = (id) => document.getElementById(id);

const RANKED = 8;

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), className && { className });
  node.append(...children);
  return node;
}

// Keeps its own direction, whatever stands around it.
const isolated = (text) => element("bdi", "", text);
const cell = (content, className) => element("td", className, typeof content === "string" ? isolated(content) : content);
const fillTable = (id, rows) => byId(id).replaceChildren(...rows.map((row) => element("tr", "", ...row.map((each) => cell(each)))));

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
  const mark = element("mark", match.negated && "negated", isolated(text));
  mark.dataset.slot = match.slot;
  return mark;
}

function written(value) {
  if (Array.isArray(value)) return `[${value.map(written).join(", ")}]`;
  if (value && typeof value === "object") return Object.entries(value).map(([key, part]) => `${key}: ${part}`).join(", ");
  return String(value);
}

function slotTable(result, sources) {
  const filled = Object.entries(result.slots).map(([slot, value]) =>
    element("tr", "", cell(slot), cell(written(value)), cell(sources.get(slot), "source")),
  );
  const missing = result.missing.map((slot) => element("tr", "missing", cell(slot), cell("missing"), cell("")));
  return element("table", "slots", ...filled, ...missing);
}

export function turnParts({ text, explanation, sources, problem, was }) {
  const said = element("p", "said", ...withSpans(text, explanation?.result.entities ?? [], slotMark));
  said.dir = "auto";
  if (!explanation) return [said, element("p", problem ? "problem" : "reason", problem ?? "Reading…")];
  const { result, reason } = explanation;
  const tags = [result.negated ? `declined ${result.negated}` : result.reason, was && `was ${was} with the model before`];
  const verdict = element(
    "p",
    "verdict",
    element("strong", "intent", result.intent ?? "None"),
    element("small", "", result.intent ? result.confidence.toFixed(2) : ""),
    ...tags.filter(Boolean).map((tag) => element("span", "tag", tag)),
    element("button", "", "Explain"),
  );
  return [said, verdict, element("p", "reason", reason), slotTable(result, sources)];
}

export function showExplanation(explanation) {
  byId("why").hidden = !explanation;
  if (!explanation) return;
  const { result, threshold, attention, mattered, nearest } = explanation;
  const most = Math.max(1e-9, ...attention.map((word) => word.weight));
  const shaded = (word, text) => {
    const span = Object.assign(element("span", "", text), { title: `${Math.round(100 * word.weight)}%` });
    span.style.setProperty("--weight", `${(55 * word.weight) / most}%`);
    return span;
  };
  const bar = (value) => Object.assign(element("progress"), { value });
  byId("attention").replaceChildren(...withSpans(result.text, attention, shaded));
  byId("mattered").replaceChildren(...mattered.flatMap((word, at) => [at ? ", " : "Mattered most: ", isolated(word)]));
  byId("threshold").textContent = `threshold ${threshold.toFixed(2)}`;
  fillTable("ranking", result.ranking.slice(0, RANKED).map(([name, score]) => [name, bar(score), score.toFixed(2)]));
  fillTable("nearest", nearest.map((near) => [near.similarity.toFixed(2), near.text, near.intent]));
  byId("json").textContent = JSON.stringify(result, null, 2);
}
