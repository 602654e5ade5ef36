// The virtual board of `demo --play`: the editor, the switches, and what the circuit does.

import { html } from "./common.js";
import { Editor } from "./editor.js";

const CONTROLS = { S1: "Slide switch", S2: "Press button", RP: "Cover sensor" };
const EFFECTS = { D1: "The LED lights", L1: "The lamp lights", M1: "The motor spins", SP: "♪ The speaker plays" };

export class Workshop {
  #on = new Set();
  #behaviour = { working: [], playing: [] };

  constructor(root, kit, parts, send) {
    this.send = send;
    this.editor = new Editor(root, kit, true, () => this.report());
    this.editor.stateOf = ({ part }, index) => ({
      closed: this.#on.has(part),
      working: this.#behaviour.working.includes(index),
      playing: this.#behaviour.playing.includes(index),
    });
    this.switches = Object.entries(CONTROLS).map(([part, name]) =>
      html("button", { "data-control": part, onclick: () => this.#flip(part) }, name));
    this.effect = html("output", { id: "effect" });
    this.editor.tools.append(...this.switches, this.effect);
    this.editor.load(parts, true);
  }

  report() {
    const { parts } = this.editor;
    for (const button of this.switches) {
      button.hidden = !parts.some(({ part }) => part === button.dataset.control);
      if (button.hidden) this.#on.delete(button.dataset.control);
      button.setAttribute("aria-pressed", this.#on.has(button.dataset.control));
    }
    this.send({ do: "build", parts, closed: [...this.#on], dark: this.#on.has("RP") });
  }

  behave(behaviour) {
    this.#behaviour = behaviour;
    const effects = behaviour.working.map((index) => EFFECTS[this.editor.parts[index]?.part]);
    this.effect.textContent = behaviour.shorted ? "⚠ Short circuit" : effects.join(". ");
    this.editor.draw();
  }

  offer(part) {
    const used = this.editor.parts.some((each) => each.part === part);
    for (const button of this.editor.tray.children) button.classList.toggle("offered", button.dataset.part === part && !used);
  }

  #flip(part) {
    this.#on.delete(part) || this.#on.add(part);
    this.report();
  }
}
