// The learner's page.

import { byId, connect, html, onChange } from "./common.js";
import { drawBoard } from "./parts.js";
import { Workshop } from "./workshop.js";

const DOUBLE_TAP_MS = 1500;
const NOTICES = {
  waiting: "Welcome! We will start in a moment.",
  paused: "We are taking a short break.",
  clearing: "Please take every part off the board.",
  ended: "All done. Thank you!",
};

let kit, workshop, key, unreported;
let deafUntil = 0;

const send = connect({
  kit: (parts) => ([kit, unreported] = [parts, true]),
  view: show,
  answer: (answer) => answer.to === "build" && workshop.behave(answer),
});

// One guard for all buttons, since a second tap may land on the next question's.
function tap(button, order) {
  if (performance.now() < deafUntil || !send(order)) return;
  deafUntil = performance.now() + DOUBLE_TAP_MS;
  button.classList.add("tapped");
  setTimeout(() => button.classList.remove("tapped"), DOUBLE_TAP_MS);
}

byId("finish").onclick = () => tap(byId("finish"), { do: "finish" });
byId("help").onclick = () => tap(byId("help"), { do: "request" });

const showTask = onChange(({ mode, key: question, prompt, progress, picture = [], options = [] }) => {
  const [number, count] = progress ?? [0, 0];
  document.body.dataset.mode = mode;
  byId("prompt").textContent = prompt ?? NOTICES[mode];
  byId("progress").textContent = count ? `${mode === "task" ? "Task" : "Question"} ${number} of ${count}` : "";
  byId("dots").replaceChildren(...Array.from({ length: Math.min(count, 30) }, (_, n) =>
    html("li", { class: n + 1 < number ? "done" : n + 1 === number ? "now" : "" })));
  byId("picture").replaceChildren(...(picture.length && (options.length || !workshop) ? [drawBoard(picture)] : []));
  byId("options").replaceChildren(...options.map((text, n) =>
    html("button", { onclick: ({ currentTarget }) => tap(currentTarget, { do: "choose", question, option: n + 1 }) }, text)));
  byId("finish").hidden = !prompt || options.length > 0;
  byId("help").hidden = mode !== "task";
});

const showCaptions = onChange((captions) => {
  byId("captions").replaceChildren(...captions.map(({ kind, text }) =>
    html("p", { class: kind }, kind === "warning" && "⚠ ", text)));
});

function show({ captions, board, handed_over: offered, ...task }) {
  if (board && !workshop) {
    byId("workshop").hidden = false;
    workshop = new Workshop(byId("workshop"), kit, board, send);
  } else if (workshop) {
    if (task.key && task.key !== key && task.picture?.length && !task.options.length) workshop.editor.load(task.picture, true);
    if (unreported) workshop.report();
  }
  workshop?.offer(offered);
  [key, unreported] = [task.key ?? key, false];
  showTask(task);
  showCaptions(captions);
}
