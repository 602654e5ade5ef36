// The operator's page.

import { drawChart, drawStretches } from "./chart.js";
import { byId, connect, html, onChange } from "./common.js";
import { Editor } from "./editor.js";
import { drawBoard } from "./parts.js";

const CORNERS = ["A1", "A10", "G10", "G1"];
const MOST_LINES = 400;
const TOAST_MS = 6000;

const labelButtons = byId("labels").querySelectorAll("button");

let view = {};
let chart, editor, clicks, toastTimer;

const clock = (seconds) => `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
const link = connect({ kit: restart, view: show, feed, picture, answer });
const send = (order) => link(order) || toast("⚠ Not sent: there is no connection.");

function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (byId("toast").textContent = ""), TOAST_MS);
}

function answer({ done, remark }) {
  if (remark) toast(done ? remark : `⚠ ${remark}`);
}

function restart(kit) {
  chart = null;
  byId("timeline").replaceChildren();
  editor = new Editor(byId("editor"), kit, false, () => {});
}

function feed(items) {
  for (const item of items) {
    if (item.skills) chart = { ...item, steps: [], marks: [], windows: [] };
    else if (item.beliefs) chart.steps.push(item);
    else if (item.end) chart.windows.push(item);
    else if (item.mark) chart?.marks.push({ ...item, at: chart.steps.at(-1)?.at ?? 0 });
  }
  const timeline = byId("timeline");
  for (const { time, label, lines } of items.filter((item) => item.lines).slice(-MOST_LINES)) {
    timeline.prepend(html("li", { "data-label": label }, html("time", {}, clock(time)), html("b", {}, label),
      html("div", {}, lines[0], lines.slice(1).map((line) => html("small", {}, line)))));
  }
  while (timeline.children.length > MOST_LINES) timeline.lastChild.remove();
  if (chart) {
    byId("task").textContent = chart.task;
    byId("chart").replaceChildren(drawChart(chart, view.help_below));
  }
  showStrategy();
}

function showStrategy() {
  byId("strategy").hidden = !chart || view.phase !== "tutoring";
  if (!chart) return;
  const [latest, watching] = [chart.windows.at(-1), view.strategy !== "ignore"];
  const name = (strategy) => byId("labels").querySelector(`[data-label="${strategy}"]`).textContent.toLowerCase();
  const nothing = latest ? "no moves" : watching ? "too early to say" : "the classifier is off";
  byId("noticed").textContent = latest?.strategy ? `${name(latest.strategy)}, ${Math.round(100 * latest.chance)}%` : nothing;
  byId("stretches").replaceChildren(drawStretches(chart, view.labels, watching));
  for (const button of labelButtons) button.setAttribute("aria-pressed", button.dataset.label === (view.labels.at(-1)?.[1] ?? ""));
}

function picture(jpeg) {
  URL.revokeObjectURL(byId("camera").src);
  byId("camera").src = URL.createObjectURL(jpeg);
  byId("camera").hidden = byId("calibrate").hidden = false;
}

const showReading = onChange((parts, hidden) => byId("reading").replaceChildren(drawBoard(parts, hidden)));
const showGiven = onChange((parts) => byId("given").replaceChildren(...(parts.length ? [drawBoard(parts)] : [])));
const showStock = onChange((stock) => byId("stock").replaceChildren(...[...new Set(stock)].map((part) => html("option", {}, part))));
const showHealth = onChange((health) => {
  byId("health").replaceChildren(...Object.entries(health).sort().map(([name, trouble]) =>
    html("li", { class: trouble ? "bad" : "good" }, trouble ? "⚠ " : "✓ ", name.replace("_", " "), trouble && html("small", {}, trouble))));
  byId("alarm").hidden = !health.tutor;
  byId("alarm").textContent = `⚠ Tutor: ${health.tutor}`;
});

function show(latest) {
  view = latest;
  const { participant, study, phase, paused, board, learner, arm } = view;
  showHealth(view.health);
  showStock(arm?.stock ?? []);
  byId("arm").textContent = arm?.enabled ? "✓ Enabled" : `Disabled: ${arm?.trouble || "no word from the robot"}`;
  byId("tablet").href = view.tablet;
  byId("loopback").hidden = !view.tablet.startsWith("http://127.");
  if (!participant) return;
  const edited = study?.edition > 1 && `⚠ edited, edition ${study.edition}`;
  byId("who").textContent = [participant, study?.name, study?.condition, edited].filter(Boolean).join(" · ");
  byId("where").textContent = [paused && "⏸ paused", phase, learner.progress?.join(" of "), clock(view.time), view.tracer].filter(Boolean).join(" · ");
  [byId("start").disabled, byId("pause").disabled] = [!paused, paused || phase === "ended"];
  byId("prompt").textContent = view.clearing ? "The test begins once the board is seen to be bare, or on Skip." : learner.prompt ?? "";
  byId("chart").hidden = byId("task").hidden = phase.endsWith("test");
  byId("seen").textContent = board.stale ? "⚠ no camera" : board.hand ? "hand" : board.unknown.length ? `unknown at ${board.unknown}` : "";
  showReading(board.parts, board.hidden);
  showGiven(view.given);
  showStrategy();
}

for (const button of document.querySelectorAll("button[data-command], button[data-arm]")) {
  const { command, arm, confirm: question } = button.dataset;
  button.onclick = () => (!question || confirm(question)) && send(arm ? { do: "arm", service: arm } : { do: "command", command });
}

for (const form of document.querySelectorAll("form[data-command]")) {
  form.onsubmit = (event) => {
    event.preventDefault();
    if (send({ do: "command", command: form.dataset.command, text: form.elements.text.value })) form.reset();
  };
}

for (const button of labelButtons) {
  button.onclick = () => send({ do: "command", command: "label", text: `${button.dataset.label}:${byId("since").value}` });
}

byId("correct").onclick = () => {
  editor.load(view.board.parts);
  byId("correction").returnValue = "";
  byId("correction").showModal();
};
byId("correction").onclose = ({ target }) =>
  target.returnValue && send({ do: "command", command: "correct", text: JSON.stringify({ parts: editor.parts }) });

function guide(points) {
  clicks = points;
  byId("guide").hidden = !clicks;
  byId("guide").textContent = clicks ? `Click peg ${CORNERS[clicks.length]}, on the base itself.` : "";
  byId("calibrate").textContent = clicks ? "Cancel" : "Calibrate";
  byId("camera").classList.toggle("aiming", Boolean(clicks));
}

byId("calibrate").onclick = () => guide(clicks ? null : []);
byId("camera").onpointerdown = ({ clientX, clientY, target }) => {
  if (!clicks) return;
  const { left, top, width, height } = target.getBoundingClientRect();
  const points = [...clicks, `${(clientX - left) / width},${(clientY - top) / height}`];
  if (points.length === CORNERS.length) send({ do: "calibrate", corners: points.join(" ") });
  guide(points.length < CORNERS.length ? points : null);
};

byId("pair").src = `/console/pair.svg${location.search}`;
