/**
 * Finds the React element that a fiber shows now. The fiber's own `_debugStack` will not do, because React never updates
 * it: after a hot update it names a position in code that has been replaced.
 */

export interface Fiber {
  type?: string | { displayName?: string; name?: string; render?: { name?: string } };
  elementType?: unknown;
  memoizedProps: { children?: unknown };
  index: number;
  return: Fiber | null;
  child: Fiber | null;
  sibling: Fiber | null;
  alternate: Fiber | null;
  stateNode?: { current?: Fiber };
  _debugOwner?: Owner | null;
  /** Only React before 19 has this. */
  _debugSource?: { fileName: string };
}

/** A server component has no fiber. The server describes it anew each time that it renders. */
export interface ServerComponent {
  name?: string;
  owner?: Owner | null;
  debugStack?: Error | null;
}

export type Owner = Fiber | ServerComponent;

export const isFiber = (owner: Owner): owner is Fiber => "memoizedProps" in owner;

interface ReactElement {
  type?: unknown;
  props?: unknown;
  _owner?: Owner | null;
  _debugStack?: Error | null;
}

/** The call that made an element. */
export interface Creation {
  stack: Error;
  /** An object that is replaced whenever the calling code may have been. */
  version: object;
}

/** Each element by its props, which are all that a fiber keeps of it, with the function that was rendering. */
const elements = new WeakMap<object, { element: ReactElement; renderer: Fiber["type"] }>();
const listeners = new Set<() => void>();

const isObject = (value: unknown): value is object => Object(value) === value;

/**
 * In development, both the JSX runtime and the client of server components define `_debugStack` on each element. A proxy
 * still looks like the native function, which some libraries check.
 */
export function recordElements(): void {
  Object.defineProperty = new Proxy(Object.defineProperty, {
    apply(original, _self, values) {
      const element: ReactElement = original(values[0], values[1], values[2]);
      if (values[1] === "_debugStack" && isObject(element.props)) {
        elements.set(element.props, { element, renderer: (element._owner as Fiber | null)?.type });
        for (const listener of listeners) listener();
      }
      return element;
    },
  });
}

/** A hot update may move an element's line and change nothing in the page. Returns a function that stops listening. */
export function onRender(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** React keeps two copies of a fiber, and a node or an owner may point to the one that is not on the screen. */
export function currentOf(fiber: Fiber): Fiber {
  const path = [];
  for (let at: Fiber | null = fiber; at; at = at.return) path.push(at);
  let current = path.pop()?.stateNode?.current;
  for (const step of path.reverse()) {
    let child = current?.child;
    while (child && child !== step && child !== step.alternate) child = child.sibling;
    current = child ?? undefined;
  }
  return current ?? fiber; // one that has been unmounted is in no tree
}

/** Takes a current fiber. Undefined if its element was made by code that has been replaced since. */
export function creationOf(owner: Owner): Creation | undefined {
  if (!isFiber(owner)) return owner.debugStack ? { stack: owner.debugStack, version: owner } : undefined;
  return creationByProps(owner.memoizedProps) ?? creationByProps(elementInParent(owner)?.props);
}

function creationByProps(props: unknown): Creation | undefined {
  const { element, renderer } = (isObject(props) ? elements.get(props) : undefined) ?? {};
  if (!element?._debugStack) return undefined;
  const { _owner: owner, _debugStack: stack } = element;
  if (owner && isFiber(owner) && currentOf(owner).type !== renderer) return undefined;
  return { stack, version: isObject(renderer) ? renderer : (owner ?? element) };
}

/** A `memo` component keeps its old props if the new ones are equal. A tag or a list around it has the new element. */
function elementInParent(fiber: Fiber): ReactElement | undefined {
  if (!fiber.return) return undefined;
  const { type, memoizedProps: props } = currentOf(fiber.return);
  const children = typeof type === "string" ? [props.children].flat() : props;
  const element = Array.isArray(children) ? (children[fiber.index] as ReactElement | undefined) : undefined;
  return element?.type === fiber.elementType ? element : undefined;
}
