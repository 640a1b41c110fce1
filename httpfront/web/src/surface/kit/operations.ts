import type { Operation, Refusal } from "../contract";

export type Payload = Operation["payload"];

export function conflict(message: string): Refusal {
  return Object.assign(new Error(message), { code: "conflict" as const });
}

/** Models often address a whole call by what they last read, which would silently hit the wrong element. */
export function describeShift(now: string, then: string): string {
  return `earlier operations of this call had moved addresses, so ${now} meant what was ${then} before the call; if you meant the old ${now}, read and repair it`;
}

/** Runs each operation by its handler. What a handler throws refuses the call, and names the operation. */
export function runOperations(operations: Operation[], handlers: Record<string, (payload: Payload) => void>): void {
  operations.forEach(({ op, payload }, index) => {
    try {
      const handler = Object.hasOwn(handlers, op) ? handlers[op] : undefined;
      if (!handler) throw new Error(`there is no operation "${op}"; use ${Object.keys(handlers).join(", ")}`);
      handler(payload);
    } catch (error) {
      throw Object.assign(error as Error, { index });
    }
  });
}

/** Refuses a field that is not known, since ignoring a misspelt one would report an edit that was not made. */
export function fieldsOf(value: unknown, name: string, known: string[]): Payload {
  if (!isObject(value)) throw new Error(`${name} must be an object with ${known.join(", ")}`);
  const unknown = Object.keys(value).find((field) => !known.includes(field));
  if (unknown !== undefined) throw new Error(`${name} has no field "${unknown}"; use ${known.join(", ")}`);
  return value;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
