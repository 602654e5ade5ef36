// A board that parts can be put on, by dragging, by tapping, or from the keyboard.

import { html, svg } from "./common.js";
import { COLUMNS, PITCH, ROWS, describe, drawBase, drawPart, pegAt, positionOf } from "./parts.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const turned = (offsets) => offsets.map(([row, column]) => [column, -row]);

function middleOf(positions) {
  return [0, 1].map((axis) => {
    const values = positions.map((position) => position[axis]);
    return (Math.min(...values) + Math.max(...values)) / 2;
  });
}

// The part with its middle as near to a place as the base allows.
function placed({ part, offsets }, place) {
  const middle = middleOf(offsets);
  const shift = [ROWS, COLUMNS].map((size, axis) => {
    const values = offsets.map((offset) => offset[axis]);
    return clamp(Math.round(place[axis] - middle[axis] + 0.01), -Math.min(...values), size - 1 - Math.max(...values));
  });
  return { part, pegs: offsets.map(([row, column]) => pegAt(row + shift[0], column + shift[1])) };
}

export class Editor {
  parts = [];
  stateOf = () => ({});
  #held = null;
  #selected = null;
  #cursor = [3, 4];
  #dragFrom = null;

  // With `limited`, no more of a part can be used than the kit holds.
  constructor(root, kit, limited, onEdit) {
    this.kit = kit;
    this.limited = limited;
    this.onEdit = onEdit;
    this.board = drawBase("");
    this.board.setAttribute("tabindex", 0);
    this.board.setAttribute("role", "application");
    this.layer = this.board.appendChild(svg("g"));
    this.ghost = this.board.appendChild(svg("g", { class: "ghost" }));
    this.turnButton = html("button", { onclick: () => this.#turn() }, "↻ Turn");
    this.removeButton = html("button", { onclick: () => this.#remove() }, "✕ Remove");
    this.tools = html("div", { class: "tools" }, this.turnButton, this.removeButton,
      html("button", { onclick: () => this.load([], true) }, "Clear board"));
    this.tray = html("div", { class: "tray", role: "group", "aria-label": "Parts" },
      Object.keys(kit).filter((part) => part !== "W1" && (kit[part].count || !limited)).map((part) => this.#trayButton(part)));
    root.classList.add("editor");
    root.replaceChildren(this.board, this.tools, this.tray);
    this.board.addEventListener("pointerdown", (event) => this.#press(event));
    root.onpointermove = (event) => this.#drag(event);
    root.onpointerup = (event) => this.#release(event);
    root.onkeydown = (event) => this.#key(event);
    this.draw();
  }

  load(parts, asEdit = false) {
    this.parts = [...parts];
    this.#held = this.#selected = null;
    asEdit ? this.#edited() : this.draw();
  }

  draw() {
    this.layer.replaceChildren(...this.parts.map((part, index) => {
      const drawing = drawPart(part, { ...this.stateOf(part, index), selected: part === this.#selected });
      drawing.dataset.index = index;
      return drawing;
    }));
    this.board.setAttribute("aria-label", `Board. Arrows move, Enter places or lifts, R turns, Delete removes. ${describe(this.parts)}`);
    this.turnButton.disabled = this.removeButton.disabled = !(this.#held || this.#selected);
    for (const button of this.tray.children) {
      const { part } = button.dataset;
      const left = this.kit[part].count - this.parts.filter((each) => each.part === part).length;
      button.disabled = this.limited && left <= 0;
      button.setAttribute("aria-pressed", this.#held?.part === part);
      button.lastChild.textContent = this.limited && this.kit[part].count > 1 ? `×${left}` : "";
    }
    this.#drawGhost();
  }

  #drawGhost() {
    const [row, column] = this.#cursor;
    const cursor = svg("circle", { class: "cursor", cx: column * PITCH, cy: row * PITCH, r: 18 });
    this.ghost.replaceChildren(this.#held ? drawPart(placed(this.#held, this.#cursor)) : cursor);
  }

  #trayButton(part) {
    const offsets = this.kit[part].snaps;
    const take = (event) => {
      this.#held = { part, offsets };
      this.#selected = null;
      this.#dragFrom = event.type === "pointerdown" ? [event.clientX, event.clientY] : null;
      this.draw();
    };
    const [row, column] = middleOf(offsets).map((value) => value * PITCH);
    const [width, top] = [Math.max(190, 2 * column + 50), part[0] === "B" ? 36 : 0];
    const icon = svg("svg", { viewBox: `${column - width / 2} ${row - 65 - top} ${width} 130`, "aria-hidden": true },
      drawPart({ part, pegs: offsets.map((offset) => pegAt(...offset)) }));
    const byKeyboard = (event) => event.detail === 0 && (take(event), this.board.focus());
    return html("button", { "data-part": part, onpointerdown: take, onclick: byKeyboard },
      icon, html("span", {}, this.kit[part].name), html("b"));
  }

  // Returns whether the pointer is over the base.
  #follow({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.board.getScreenCTM().inverse());
    const over = x > -PITCH && y > -PITCH && x < COLUMNS * PITCH && y < ROWS * PITCH;
    if (over) this.#cursor = [y / PITCH, x / PITCH];
    return over;
  }

  #moved(event) {
    return this.#dragFrom && Math.hypot(event.clientX - this.#dragFrom[0], event.clientY - this.#dragFrom[1]) > 10;
  }

  #press(event) {
    this.#follow(event);
    if (this.#held) return this.#put();
    this.#selected = this.parts[event.target.closest(".part")?.dataset.index] ?? null;
    this.#dragFrom = [event.clientX, event.clientY];
    this.board.setPointerCapture(event.pointerId);
    this.draw();
  }

  #drag(event) {
    if (this.#selected && event.buttons && this.#moved(event)) this.#lift();
    if (this.#held && this.#follow(event)) this.#drawGhost();
  }

  #release(event) {
    if (this.#held && this.#moved(event)) this.#follow(event) ? this.#put() : this.#remove();
    this.#dragFrom = null;
  }

  #key(event) {
    const onBoard = event.target === this.board;
    if (onBoard && ARROWS[event.key]) {
      this.#cursor = this.#cursor.map((value, axis) => clamp(Math.round(value) + ARROWS[event.key][axis], 0, [ROWS, COLUMNS][axis] - 1));
      this.#selected = this.#held ? null : this.#partAtCursor();
      this.draw();
    } else if (onBoard && ["Enter", " "].includes(event.key)) this.#held ? this.#put() : this.#lift();
    else if (event.key.toLowerCase() === "r" && !event.ctrlKey && !event.metaKey) this.#turn();
    else if (["Delete", "Backspace"].includes(event.key) || (event.key === "Escape" && this.#held)) this.#remove();
    else return;
    event.preventDefault();
  }

  #partAtCursor() {
    const covers = ({ pegs }) => this.#cursor.every((value, axis) => {
      const values = pegs.map((peg) => positionOf(peg)[axis]);
      return Math.min(...values) <= value && value <= Math.max(...values);
    });
    return this.parts.findLast(covers) ?? null;
  }

  #lift() {
    if (!this.#selected) return;
    this.#held = { part: this.#selected.part, offsets: this.#selected.pegs.map(positionOf) };
    this.parts = this.parts.filter((part) => part !== this.#selected);
    this.#selected = null;
    this.#edited();
  }

  #put() {
    this.parts.push((this.#selected = placed(this.#held, this.#cursor)));
    this.#held = this.#dragFrom = null;
    this.#edited();
  }

  #turn() {
    if (this.#held) this.#held = { ...this.#held, offsets: turned(this.#held.offsets) };
    if (!this.#selected) return this.draw();
    const positions = this.#selected.pegs.map(positionOf);
    const part = placed({ part: this.#selected.part, offsets: turned(positions) }, middleOf(positions).map((value) => value - 0.02 * (positions[0][0] === positions[1]?.[0])));
    this.parts = this.parts.map((each) => (each === this.#selected ? part : each));
    this.#selected = part;
    this.#edited();
  }

  #remove() {
    this.parts = this.parts.filter((part) => part !== this.#selected);
    this.#held = this.#selected = null;
    this.#edited();
  }

  #edited() {
    this.draw();
    this.onEdit();
  }
}
