import type { SourceHint } from "../../../../api/wire";
import { maxComponents, type Origin } from "./origin";
import type { Position } from "./position";
import { creationOf, currentOf, type Fiber, isFiber, type Owner } from "./react-elements";
import { type Original, originalOf } from "./source-maps";

export async function fromReact(element: Element, waitMs?: number): Promise<Origin | undefined> {
  const fiber: Fiber | undefined = Object.entries(element).find(([key]) => key.startsWith("__reactFiber$"))?.[1];
  if (!fiber) return undefined;
  const chain = withOwners(fiber, maxComponents);
  const deadline = new Promise<undefined>((resolve) => waitMs !== undefined && setTimeout(resolve, waitMs));
  const [source, ...uses] = await Promise.all(
    chain.map((each) => Promise.race([placeOf(each).catch(() => undefined), deadline])),
  );
  const components = chain.slice(1).flatMap((owner, at) => {
    const name = nameOf(owner);
    return name ? { name, source: uses[at] } : [];
  });
  return { source, components };
}

/** A fiber or a server component, then the component that rendered it, and so on. */
function withOwners(first: Owner | null | undefined, count: number): Owner[] {
  if (!first || count < 0) return [];
  if (!isFiber(first)) return [first, ...withOwners(first.owner, count - 1)];
  const current = currentOf(first);
  return [current, ...withOwners(current._debugOwner, count - 1)];
}

function nameOf(owner: Owner): string | undefined {
  if (!isFiber(owner)) return owner.name;
  const { type } = owner;
  return typeof type === "string" ? type : type?.displayName || type?.name || type?.render?.name;
}

async function placeOf(owner: Owner): Promise<SourceHint | undefined> {
  // React before 19 has a line too, but some build tools count it after adding lines of their own.
  if (isFiber(owner) && owner._debugSource) return { file: owner._debugSource.fileName };
  const creation = creationOf(owner);
  const position = creation && callerIn(creation.stack);
  const original = position && (await cachedOriginalOf(position, creation.version));
  const tag = isFiber(owner) && typeof owner.type === "string" ? owner.type : undefined;
  if (!original || !isAtTag(original, tag)) return undefined;
  return { file: original.file, line: original.line, text: original.text };
}

/** Matches a frame of a stack as Chromium writes it, and as Firefox and Safari do. */
const stackFrame = /^(?:\s+at (?:.*? \()?|[^@\n]*@)(.+):(\d+):(\d+)\)?$/gm;

/** The first frame of an element's stack is React's own, and the second is the JSX. */
function callerIn({ stack }: Error): Position | undefined {
  const [, url, line, column] = [...String(stack).matchAll(stackFrame)][1] ?? [];
  return url ? { url, line: Number(line), column: Number(column) - 1 } : undefined;
}

const originals = new WeakMap<object, Map<string, Promise<Original | undefined>>>();

/** What a position means is kept for one version of the code, since a script may change and keep its URL. */
function cachedOriginalOf(position: Position, version: object): Promise<Original | undefined> {
  const known = originals.get(version) ?? new Map<string, Promise<Original | undefined>>();
  originals.set(version, known);
  const key = JSON.stringify(position);
  const original = known.get(key) ?? originalOf(position);
  known.set(key, original);
  original.catch(() => known.delete(key)); // the server may answer next time
  return original;
}

/** The map of another version of the code leads to some other place. A variable may stand for any tag. */
function isAtTag({ text, column }: Original, tag?: string): boolean {
  const name = /^<([^\s/<>]+)/.exec(text.slice(column))?.[1];
  return name ? name === tag || /^[^a-z]|\./.test(name) : text.includes("createElement(");
}
