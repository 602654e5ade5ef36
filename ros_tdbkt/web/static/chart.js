// The beliefs during one task, with the robot's remarks and the times when the board was not seen.

import { svg } from "./common.js";

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [640, 250, 34, 140, 24, 24];
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#a8558a", "#9a6a00", "#3d3d3d", "#3a93c7"];
const DASHES = ["", "7 3", "2 3"];
const LABEL_GAP = 14;

export function drawChart({ skills, steps, marks }, threshold) {
  const span = Math.ceil(Math.max(60, steps.at(-1)?.at ?? 0) / 60) * 60;
  const x = (seconds) => LEFT + (seconds / span) * (WIDTH - LEFT - RIGHT);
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
