// The beliefs during one task, with the robot's remarks and the times when the board was not seen.

import { svg } from "./common.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [640, 250, 34, 140, 24, 24];
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#a8558a", "#9a6a00", "#3d3d3d", "#3a93c7"];
const DASHES = ["", "7 3", "2 3"];
const LABEL_GAP = 14;
const [BAND, BAND_GAP] = [13, 4];

function timeAxis(steps) {
  const now = steps.at(-1)?.at ?? 0;
  const span = Math.ceil(Math.max(60, now) / 60) * 60;
  return { now, span, x: (seconds) => LEFT + (seconds / span) * (WIDTH - LEFT - RIGHT) };
}

// Under the beliefs, on the same axis: the classifier's windows, and the operator's labels.
export function drawStretches({ steps, windows }, labels, watching) {
  const { now, span, x } = timeAxis(steps);
  const rows = Object.entries({
    ...(watching && { classifier: windows.map((each, n) => [windows[n - 1]?.end ?? each.start, each.end, each.strategy]) }),
    "your labels": labels.map(([start, strategy], n) => [start, Math.max(start, labels[n + 1]?.[0] ?? now), strategy]),
  });
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${rows.length * (BAND + BAND_GAP)}`, role: "img", "aria-label": "Strategies in this task" },
    rows.flatMap(([name, stretches], row) => {
      const y = row * (BAND + BAND_GAP);
      const band = ([start, end, strategy]) => svg("rect", { x: x(start), y, width: x(end) - x(start), height: BAND, "data-label": strategy ?? "" });
      return svg("g", { "data-row": name }, [[0, span], ...stretches].map(band), svg("text", { x: x(span) + 8, y: y + BAND / 2 }, name));
    }));
}

export function drawChart({ skills, steps, marks }, threshold) {
  const { span, x } = timeAxis(steps);
  const y = (belief) => TOP + (1 - belief) * (HEIGHT - TOP - BOTTOM);
  const text = (left, top, words, more = {}) => svg("text", { x: left, y: top, ...more }, words);
  const level = (belief, kind) => svg("path", { d: `M${x(0)} ${y(belief)}H${x(span)}`, class: kind });

  let lowest = 0;
  const latest = skills.map((skill, n) => ({ skill, n, belief: steps.at(-1)?.beliefs[n] ?? 0.5 })).sort((a, b) => b.belief - a.belief);
  for (const each of latest) each.top = lowest = Math.max(y(each.belief), lowest + LABEL_GAP);
  latest.reduceRight((limit, each) => (each.top = Math.min(each.top, limit)) - LABEL_GAP, HEIGHT - 8);

  const unseen = steps.flatMap(({ at, unseen }, n) => (unseen ? `M${x(steps[n - 1]?.at ?? at)} ${y(1)}H${x(at)}V${y(0)}H${x(steps[n - 1]?.at ?? at)}z` : []));
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": latest.map((each) => `${each.skill} ${each.belief}`).join(", ") },
    svg("path", { d: unseen.join(""), class: "unseen" }),
    [0, 0.5, 1].flatMap((belief) => [level(belief, "rule"), text(LEFT - 6, y(belief), belief.toFixed(1), { class: "end" })]),
    level(threshold, "threshold"),
    [0, 1, 2, 3, 4].map((n) => text(x((span * n) / 4), HEIGHT - 9, `${(span * n) / 4} s`, { class: "middle" })),
    text(x(span) + 8, 8, "▼ remark   ▒ not seen"),
    marks.map(({ at, mark, text: words }) =>
      svg("path", { d: `M${x(at) - 6} 4h12l-6 11zM${x(at)} 15V${y(0)}`, class: `mark ${mark}` }, svg("title", {}, `${mark}: ${words}`))),
    latest.flatMap(({ skill, n, belief, top }) => [
      svg("polyline", { points: steps.map((step) => `${x(step.at).toFixed(1)},${y(step.beliefs[n]).toFixed(1)}`).join(" "),
        stroke: COLOURS[n % COLOURS.length], "stroke-dasharray": DASHES[n % DASHES.length] }),
      text(x(span) + 8, top, `${belief.toFixed(2)} ${skill}`, { class: "skill", fill: COLOURS[n % COLOURS.length] }),
    ]));
}
