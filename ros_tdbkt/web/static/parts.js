// Draws the base and the parts. A part is drawn about its middle, with its first snap on the left.

import { svg } from "./common.js";

export const PITCH = 60;
export const ROWS = 7;
export const COLUMNS = 10;

export const pegAt = (row, column) => `${"ABCDEFG"[row]}${column + 1}`;
export const positionOf = (peg) => [peg.charCodeAt(0) - 65, Number(peg.slice(1)) - 1];

const rect = (x, y, width, height, rx, kind) => svg("rect", { x, y, width, height, rx, class: kind });
const disc = (cx, cy, r, kind) => svg("circle", { cx, cy, r, class: kind });
const path = (d, kind = "ink") => svg("path", { d, class: kind });
const label = (x, y, text, kind = "label") => svg("text", { x, y, class: kind }, text);
const plate = (colour) => rect(-80, -22, 160, 44, 22, `plate ${colour}`);
const leads = path.bind(null, "M-60 0H-22M22 0H60");

const cell = (y, way) =>
  svg("g", { transform: `translate(0 ${y}) scale(${way} 1)` }, rect(-56, -14, 112, 28, 7, "cell"), rect(-56, -14, 34, 28, 7, "copper"));

const battery = (cells) => () => [
  rect(-80, -30 - 33 * cells, 160, 54 + 33 * cells, 16, "plate clear"),
  ...Array.from({ length: cells }, (_, n) => cell(-42 - 32 * n, n % 2 ? -1 : 1)),
  path("M-60 0H-15M15 0H60M-15 -14V14M-5 -7V7M5 -14V14M15 -7V7", "ink dark"),
  label(-34, -10, "+", "label sign dark"),
];

const chip = (colour, title, pins) => (_, snaps) => [
  rect(-80, -50, 160, 100, 18, `plate ${colour}`),
  label(0, 1, title),
  ...pins.map((pin, n) => label(snaps[n][0] * 0.86, snaps[n][1] * 0.42, pin, "label pin")).filter((_, n) => pins[n]),
];

const LOOKS = {
  B1: battery(2),
  B3: battery(3),
  S1: ({ closed }) => [plate("green"), leads(), path(closed ? "M-22 0H22" : "M-22 0L19 -15")],
  S2: ({ closed }) => [plate("green"), leads(), disc(0, 0, 16, "metal"), disc(0, 0, closed ? 8 : 11, "knob")],
  D1: () => [plate("red"), path("M-60 0H60M12 -12V12"), path("M-14 -12L11 0L-14 12Z", "solid"), label(-33, -10, "+", "label sign"), disc(0, 0, 42, "glow red"), disc(0, 0, 14, "glow core")],
  R1: () => [plate("yellow"), path("M-60 0H-26l5 -10l10 20l11 -20l10 20l11 -20l5 10H60", "ink dark")],
  RP: () => [plate("clear"), path("M-60 0H60", "ink dark"), disc(0, 0, 15, "knob"), path("M-7 -5H7V0H-7V5H7", "ink thin")],
  L1: () => [plate("clear"), path("M-60 0H60", "ink dark"), disc(0, 0, 16, "glass"), path("M-7 4l4 -9l3 9l4 -9l3 9", "ink dark thin"), disc(0, 0, 44, "glow yellow")],
  M1: () => [plate("clear"), path("M-60 0H60", "ink dark"), disc(0, 0, 24, "metal"), path("M0 0V-17M0 0L15 9M0 0L-15 9", "ink rotor"), label(-36, -10, "+", "label sign dark")],
  SP: () => [plate("red"), leads(), disc(0, 0, 30, "plate red"), disc(0, 0, 20, "cone"), disc(0, 0, 7, "knob"), disc(0, 0, 34, "wave")],
  U1: chip("blue", "♪ MUSIC", ["TRG", "+", "HLD", "−", "OUT"]),
  U2: chip("red", "ALARM", []),
  U3: chip("green", "SPACE", []),
};

function wire({ length }, snaps) {
  const reach = ((length - 1) * PITCH) / 2;
  return [
    rect(-reach, -9, 2 * reach, 18, 0, "wire"),
    ...snaps.map(([x]) => disc(x, 0, 16, "wire")),
    path(`M${-reach} 0H${reach}`, "ink"),
    length > 1 && disc(length % 2 ? -PITCH / 2 : 0, 0, 9, "wire"),
    length > 1 && label(length % 2 ? -PITCH / 2 : 0, 0, length),
  ];
}

// `state` may say that it is closed, working or playing.
export function drawPart({ part, pegs }, state = {}) {
  const points = pegs.map(positionOf).map(([row, column]) => [column * PITCH, row * PITCH]);
  const middle = [0, 1].map((axis) => (Math.min(...points.map((p) => p[axis])) + Math.max(...points.map((p) => p[axis]))) / 2);
  const [first, second = [first[0] + 1, first[1]]] = points;
  const angle = Math.atan2(second[1] - first[1], second[0] - first[0]);
  const [cos, sin] = [Math.round(Math.cos(angle)), Math.round(Math.sin(angle))];
  const snaps = points.map(([x, y]) => [(x - middle[0]) * cos + (y - middle[1]) * sin, (y - middle[1]) * cos - (x - middle[0]) * sin]);
  const states = Object.keys(state).filter((name) => state[name]);
  const drawing = svg(
    "g",
    { class: ["part", ...states].join(" "), transform: `translate(${middle}) rotate(${(angle * 180) / Math.PI})`, "data-part": part },
    (LOOKS[part] ?? wire)({ ...state, length: pegs.length }, snaps),
    LOOKS[part] && pegs.length === 2 && label(37, 12, part, `label pin ${"B1 B3 R1 RP L1 M1".includes(part) ? "dark" : ""}`),
    snaps.flatMap(([x, y]) => [disc(x, y, 8, "metal"), disc(x, y, 3.5, "stud")]),
  );
  for (const text of drawing.querySelectorAll("text")) {
    text.setAttribute("transform", `rotate(${(-angle * 180) / Math.PI} ${text.getAttribute("x")} ${text.getAttribute("y")})`);
  }
  return drawing;
}

export function drawBase(name) {
  const grid = (rows, columns, draw) => Array.from({ length: rows * columns }, (_, n) => draw(Math.floor(n / columns), n % columns));
  return svg(
    "svg",
    { class: "board", viewBox: `-52 -52 ${(COLUMNS - 1) * PITCH + 104} ${(ROWS - 1) * PITCH + 104}`, role: "img", "aria-label": name },
    rect(-44, -44, (COLUMNS - 1) * PITCH + 88, (ROWS - 1) * PITCH + 88, 22, "base"),
    grid(ROWS - 1, COLUMNS - 1, (row, column) => path(`M${column * PITCH + 10} ${row * PITCH + 30}l10 -17h20l10 17l-10 17h-20z`, "hole")),
    grid(ROWS, COLUMNS, (row, column) => disc(column * PITCH, row * PITCH, 5, "peg")),
    grid(ROWS, 1, (row) => label(-29, row * PITCH, "ABCDEFG"[row], "label edge")),
    grid(1, COLUMNS, (_, column) => label(column * PITCH, -29, column + 1, "label edge")),
  );
}

export const describe = (parts) => parts.map(({ part, pegs }) => `${part} from ${pegs[0]} to ${pegs.at(-1)}`).join(", ");

export function drawBoard(parts, hidden = []) {
  const board = drawBase(`A board with ${describe(parts) || "no parts"}`);
  const crosses = hidden.map(positionOf).map(([row, column]) => path(`M${column * PITCH - 9} ${row * PITCH - 9}l18 18m0 -18l-18 18`, "cross"));
  // Wires go underneath, since a reading does not say what lies on top.
  board.append(...[...parts].sort((a, b) => (b.part[0] === "W") - (a.part[0] === "W")).map((part) => drawPart(part)), ...crosses);
  return board;
}
