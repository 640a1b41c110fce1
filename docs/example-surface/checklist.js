/**
 * The browser half: shows `.checklist` files, which hold a JSON list of items.
 *
 * @import { Comparison, Operation, SurfaceBridge, SurfaceDocument, SurfaceView } from "../../httpfront/web/src/surface/contract.ts"
 * @typedef {{ id: string, text: string, done: boolean }} Item
 */

/** @param {SurfaceBridge} surfaceBridge */
export default function register(surfaceBridge) {
  surfaceBridge.registerSource({
    id: "checklist",
    label: "Checklist",
    icon: "M3 7l2 2 4-4M3 17l2 2 4-4M13 7h8M13 17h8",
    order: 50,
    accepts: (path) => path.endsWith(".checklist"),
    blank: { name: "todo.checklist", content: () => "[]\n" },
    operations: {
      add: "{text}: appends an item",
      update: "{id, fields: {text?, done?}}: changes an item",
      delete: "{id}: removes an item",
    },
    mount: async (container, file) => mount(surfaceBridge, container, file),
    compare: async ({ before = "[]", after = "[]" }) =>
      compare({ before: JSON.parse(before), after: JSON.parse(after) }),
  });
}

/** @type {(surfaceBridge: SurfaceBridge, container: HTMLElement, file: SurfaceDocument) => SurfaceView} */
function mount(surfaceBridge, container, file) {
  /** @type {Item[]} */
  let items = JSON.parse(file.text);
  if (!Array.isArray(items) || !items.every(isItem)) throw new Error("Expected a list of {id, text, done}.");
  let selected = new Set();
  const display = file.path.replace(/^.*[\\/]|\.checklist$/g, "");

  /** @param {Item} item */
  const row = (item) => ({ ...item, type: "item" });
  /** @param {Item} item */
  const remember = (item) => file.seen.remember(item.id, JSON.stringify(item));
  const chosen = () => items.filter(({ id }) => selected.has(id));
  const publish = () =>
    surfaceBridge.publish("checklist", { resource: { path: file.path, display }, elements: chosen().map(row) });

  /** @param {Item} item */
  function line(item) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: item.done });
    box.ariaLabel = item.text;
    box.onchange = () => {
      items = items.map((other) => (other.id === item.id ? { ...other, done: box.checked } : other));
      file.changed();
      publish();
    };
    const label = Object.assign(document.createElement("button"), { textContent: item.text });
    const paint = () => {
      label.ariaPressed = String(selected.has(item.id));
      label.className = selected.has(item.id) ? "button primary" : "button";
    };
    label.onclick = () => {
      if (!selected.delete(item.id)) selected.add(item.id);
      paint();
      publish();
    };
    paint();
    const element = document.createElement("p");
    element.style.margin = "var(--space-3)";
    element.append(box, " ", label);
    return element;
  }

  /** @param {Item[]} next */
  function show(next) {
    items = next;
    container.replaceChildren(...items.map(line));
    publish();
  }

  show(items);
  return {
    serialize: () => serialized(items),
    prepare(selection, { offset, limit } = { offset: 0, limit: items.length }) {
      const shown = chosen().slice(offset, offset + limit);
      shown.forEach(remember);
      return selection;
    },
    read({ offset, limit, ids }) {
      const wanted = items.filter(({ id }) => ids?.includes(id) ?? true);
      const page = wanted.slice(offset, offset + limit);
      page.forEach(remember);
      return { elements: page.map(row), total: wanted.length };
    },
    apply(operations) {
      const before = items;
      for (const item of before.filter(({ id }) => operations.some(({ payload }) => payload.id === id))) {
        if (!file.seen.isStale(item.id, JSON.stringify(item))) continue;
        remember(item);
        throw Object.assign(new Error(`The user changed this to ${JSON.stringify(item)}.`), { code: "conflict" });
      }
      const after = operations.reduce(edited, before);
      const written = after.filter((item) => !before.includes(item));
      written.forEach(remember);
      show(after);
      return {
        created: written.map(({ id }) => id).filter((id) => !before.some((old) => old.id === id)),
        changed: before.filter((item) => !after.includes(item)).map(({ id }) => id),
        undo() {
          if (JSON.stringify(items) !== JSON.stringify(after)) throw new Error("The list has been edited since.");
          show(before);
        },
      };
    },
    focus(ids) {
      selected = new Set(ids);
      show(items);
      container.querySelector("[aria-pressed=true]")?.scrollIntoView({ block: "nearest" });
      return chosen().map(({ id }) => id);
    },
    unmount: () => container.replaceChildren(),
  };
}

/**
 * Gives a new list, so that a refusal halfway through a call has changed nothing.
 *
 * @type {(items: Item[], operation: Operation, index: number) => Item[]}
 */
function edited(items, { op, payload }, index) {
  /** @param {string} message */
  const refusal = (message) => Object.assign(new Error(message), { index });
  const old = items.find(({ id }) => id === payload.id);
  if (op !== "add" && !old) throw refusal(`There is no item ${payload.id}; call surface_read for the ids.`);
  if (op === "delete") return items.filter((item) => item !== old);
  const item =
    op === "add"
      ? { id: Math.random().toString(36).slice(2, 10), text: payload.text, done: false }
      : { ...old, ...Object(payload.fields), id: payload.id };
  if (!isItem(item)) throw refusal("An item's text is a string, and done is true or false.");
  return op === "add" ? [...items, item] : items.map((other) => (other === old ? item : other));
}

/** @param {Item[]} items */
const serialized = (items) => `${JSON.stringify(items, null, 2)}\n`;

/**
 * Each item that differs is one difference, with the item's id.
 *
 * @type {(lists: { before: Item[], after: Item[] }) => Comparison}
 */
function compare(lists) {
  /** @type {(items: Item[], id: string) => Item | undefined} */
  const find = (items, id) => items.find((item) => item.id === id);
  /** @type {(a: Item[], b: Item[], id: string) => boolean} */
  const isSame = (a, b, id) => JSON.stringify(find(a, id)) === JSON.stringify(find(b, id));
  const ids = new Set([...lists.before, ...lists.after].map(({ id }) => id));
  const differences = [...ids].filter((id) => !isSame(lists.before, lists.after, id));

  /** @param {string} id */
  function describe(id) {
    const [before, after] = [find(lists.before, id), find(lists.after, id)];
    const text = after ? `${before ? "Changed" : "Added"}: ${after.text}` : `Removed: ${before?.text}`;
    return { text, elementIds: after ? [id] : [], before, after };
  }

  return {
    differences,
    describe,
    sections: (only = differences) => only.map((id) => ({ title: describe(id).text, differences: [id] })),
    follow: (noted) => ({
      elementIds: noted.filter((id) => find(lists.after, id)),
      differences: noted.filter((id) => differences.includes(id)),
    }),
    restore(chosen, side, current) {
      /** @type {Item[]} */
      const items = JSON.parse(current);
      for (const id of chosen) {
        if (!isSame(items, lists.before, id) && !isSame(items, lists.after, id))
          throw new Error("It has been edited since.");
        const [at, wanted] = [items.findIndex((item) => item.id === id), lists[side].filter((item) => item.id === id)];
        if (at >= 0) items.splice(at, 1, ...wanted);
        else
          items.splice(
            lists[side].findIndex((item) => item.id === id),
            0,
            ...wanted,
          );
      }
      return serialized(items);
    },
  };
}

/** @param {Item} item */
function isItem(item) {
  return typeof item?.id === "string" && typeof item.text === "string" && typeof item.done === "boolean";
}
