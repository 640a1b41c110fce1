/** The short ids by which the agent names elements. The host counts them, so that no two documents share one. */

const ids = new WeakMap<Element, string>();
const elements = new Map<string, WeakRef<Element>>();

export const counter = { lastId: 0 };

export function idOf(element: Element): string {
  const id = ids.get(element) ?? `e${++counter.lastId}`;
  ids.set(element, id);
  elements.set(id, new WeakRef(element));
  return id;
}

export const isId = (target: string) => /^e\d+$/.test(target);

export function elementWith(id: string): Element | undefined {
  const element = elements.get(id)?.deref();
  return element?.isConnected ? element : undefined;
}
