import { applyOperations } from "./apply";
import { revert } from "./revert";

/** A monospace font that wraps at spaces. */
export function typeset(text, { fontSize }, maxWidth = Infinity) {
  const columns = Math.max(1, Math.floor(maxWidth / (fontSize / 2)));
  const lines = text
    .split("\n")
    .flatMap((line) =>
      line.length <= columns ? line : line.match(new RegExp(`\\S.{0,${columns - 1}}(?= |$)|\\S{1,${columns}}`, "g")),
    );
  const width = (Math.max(...lines.map((line) => line.length)) * fontSize) / 2;
  return { text: lines.join("\n"), width, height: lines.length * fontSize * 1.25, lineHeight: 1.25 };
}

/** A scene and the values that the agent has read, without Excalidraw. */
export class Board {
  elements = [];
  diagrams = new Map();
  #values = new Map();

  /** Takes `[op, payload]` pairs. */
  apply(...pairs) {
    const readValues = {
      remember: (id, value) => this.#values.set(id, value),
      forget: (id) => this.#values.delete(id),
      isStale: (id, value) => this.#values.has(id) && this.#values.get(id) !== value,
    };
    const operations = pairs.map(([op, payload]) => ({ op, payload }));
    const outcome = applyOperations(this.elements, operations, { typeset, diagrams: this.diagrams, readValues });
    this.elements = outcome.elements.map((element) => Object.freeze(element));
    return { ...outcome, undo: () => (this.elements = revert(this.elements, outcome.edits, typeset)) };
  }

  /** The same, behind the agent's back. */
  userApplies(...pairs) {
    const readValues = this.#values;
    this.#values = new Map();
    try {
      this.apply(...pairs);
    } finally {
      this.#values = readValues;
    }
  }

  get live() {
    return this.elements.filter((element) => !element.isDeleted);
  }

  get(id) {
    return this.live.find((element) => element.id === id);
  }

  label(id) {
    return this.live.find((element) => element.containerId === id);
  }
}

export function boardOf(...pairs) {
  const board = new Board();
  board.apply(...pairs);
  return board;
}

export const add = (id, more) => ["add", { id, text: id, ...more }];
export const connect = (from, to, more) => ["connect", { id: `${from}-${to}`, from, to, ...more }];
export const chain = (...ids) => ids.slice(1).map((id, i) => connect(ids[i], id));
