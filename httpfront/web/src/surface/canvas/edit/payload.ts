import type { Point } from "../scene/geometry";
import { palette } from "../scene/style";

/** Checks a value and returns it typed, or throws what it must be. */
export type Check<T> = (value: unknown) => T;

export type Checked<Schema> = { [Field in keyof Schema]?: Schema[Field] extends Check<infer T> ? T : never };

/** Excalidraw's elbow arrows work up to a million from the origin. */
const maxCoordinate = 1e6;
const maxText = 50_000;
const maxItems = 5000;

function must(expected: string): never {
  throw new Error(`must be ${expected}`);
}

export const quote = (value: unknown) => {
  const json = JSON.stringify(value) ?? "nothing";
  return json.length > 80 ? `${json.slice(0, 80)}…` : json;
};

export const number =
  (low: number, high: number): Check<number> =>
  (value) =>
    typeof value === "number" && value >= low && value <= high ? value : must(`a number from ${low} to ${high}`);

export const coordinate = number(-maxCoordinate, maxCoordinate);
export const length = number(1, maxCoordinate);
export const spacing = number(0, 10_000);

export const flag: Check<boolean> = (value) => (typeof value === "boolean" ? value : must("true or false"));

export const text: Check<string> = (value) =>
  typeof value === "string" && value.length <= maxText ? value : must(`a string of at most ${maxText} characters`);

export const name: Check<string> = (value) =>
  typeof value === "string" && value !== "" && value.length <= 200 ? value : must("an id of 1 to 200 characters");

export const object: Check<Record<string, unknown>> = (value) =>
  typeof value === "object" && value && !Array.isArray(value) ? { ...value } : must("an object");

export const oneOf =
  <const T extends string>(...choices: readonly T[]): Check<T> =>
  (value) =>
    choices.find((choice) => choice === value) ?? must(`one of ${choices.join(", ")}`);

export const orNull =
  <T>(check: Check<T>): Check<T | null> =>
  (value) =>
    value === null ? null : check(value);

export const names: Check<string[]> = (value) =>
  Array.isArray(value) && value.length > 0 && value.length <= maxItems && value.every((id) => typeof id === "string")
    ? value
    : must(`a list of 1 to ${maxItems} ids`);

export const path: Check<Point[]> = (value) => {
  const isPoint = (point: unknown) =>
    Array.isArray(point) &&
    point.length === 2 &&
    point.every((n) => typeof n === "number" && Math.abs(n) <= maxCoordinate);
  const isPath = Array.isArray(value) && value.length >= 2 && value.length <= maxItems && value.every(isPoint);
  return isPath && new Set(value.map(String)).size > 1
    ? value
    : must(`a list of 2 to ${maxItems} different [x, y] points`);
};

export const color =
  (shade: 0 | 1): Check<string> =>
  (value) => {
    if (typeof value === "string" && /^#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/i.test(value)) return value;
    const named = Object.entries(palette).find(([key]) => key === value);
    return named?.[1][shade] ?? must(`#rrggbb or one of ${Object.keys(palette).join(", ")}`);
  };

/** Checks every field of a payload. An unknown field is refused, since ignoring it would report a false success. */
export function read<Schema extends Record<string, Check<unknown>>>(payload: object, schema: Schema): Checked<Schema> {
  const checked = Object.entries(payload).map(([field, value]) => {
    const check = Object.hasOwn(schema, field) ? schema[field] : undefined;
    if (!check) throw new Error(`${quote(field)} is not a field here; use ${Object.keys(schema).join(", ")}`);
    try {
      return [field, check(value)];
    } catch (error) {
      throw new Error(`${field} ${(error as Error).message}, not ${quote(value)}`);
    }
  });
  return Object.fromEntries(checked);
}

export function required<T>(value: T | undefined, field: string): T {
  if (value === undefined) throw new Error(`${field} is required`);
  return value;
}

/** Fields may stand in the payload itself, under `fields`, or, as rows give them, under `style`. Excalidraw's `label` is `text`. */
export function flatten(payload: Record<string, unknown>): Record<string, unknown> {
  const lift = (from: Record<string, unknown>, key: string) => {
    const { [key]: nested = {}, ...rest } = from;
    return { ...read({ [key]: nested }, { [key]: object })[key], ...rest };
  };
  const fields = lift(lift(payload, "fields"), "style");
  const { label, ...rest } = fields;
  return typeof label === "string" ? { text: label, ...rest } : lift(fields, "label");
}
