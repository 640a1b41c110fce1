import { t } from "../../../ui/i18n";
import { isEdited, type SceneElement } from "./element";

type Json = Record<string, unknown>;

/** The part of Excalidraw's state that belongs in a file. */
export interface Settings {
  viewBackgroundColor: string;
  gridModeEnabled: boolean;
}

export interface Drawing {
  elements: readonly SceneElement[];
  settings: Settings;
  files: Json;
}

const isObject = (value: unknown): value is Json => typeof value === "object" && !!value && !Array.isArray(value);

/** Whether the id was made up for an element that has none of its own, and so changes with its place in the file. */
export const isPositionalId = (id: string) => /~\d+$/.test(id);

/**
 * An `.excalidraw` file. Excalidraw's own serializer drops what it does not know, so edits are merged into the
 * original JSON instead, and whatever was not edited is written back as it was read.
 */
export class DrawingFile {
  readonly #text: string;
  readonly #json: Json;
  /** The file's elements, under ids that are unique even where the file's are missing or repeated. */
  readonly #stored = new Map<string, Json>();

  /** Throws, naming the cause, if the text is not a drawing. An empty file is an empty drawing. */
  constructor(text: string) {
    this.#text = text;
    this.#json = parse(text.trim() || '{"type":"excalidraw","version":2,"elements":[]}');
    (this.#json.elements as Json[]).forEach((element, position) => {
      let id = typeof element.id === "string" ? element.id : "";
      while (!id || this.#stored.has(id)) id += `~${position}`;
      this.#stored.set(id, element);
    });
  }

  /** Copies, for Excalidraw to restore. */
  get elements(): (Json & { id: string })[] {
    return [...this.#stored].map(([id, element]) => ({ ...structuredClone(element), id }));
  }

  get settings(): Settings {
    const { viewBackgroundColor, gridModeEnabled } = this.#section("appState");
    return {
      viewBackgroundColor: typeof viewBackgroundColor === "string" ? viewBackgroundColor : "#ffffff",
      gridModeEnabled: gridModeEnabled === true,
    };
  }

  /** Only images that the file itself contains; an address would be fetched. */
  get images(): Json[] {
    return Object.entries(this.#section("files")).flatMap(([id, file]) =>
      isObject(file) && String(file.dataURL).startsWith("data:") ? { ...file, id } : [],
    );
  }

  /** The file with the differences between `loaded`, its elements as Excalidraw first held them, and `now`. */
  merge(loaded: readonly SceneElement[], now: Drawing): string {
    const merged: Json = { ...this.#json, elements: this.#mergeElements(loaded, now.elements) };
    const settings = Object.entries(now.settings).filter(
      ([key, value]) => this.settings[key as keyof Settings] !== value,
    );
    if (settings.length > 0) merged.appState = { ...this.#section("appState"), ...Object.fromEntries(settings) };
    const files = this.#mergeFiles(loaded, now);
    if (files) merged.files = files;

    const [before, after] = [this.#json.elements as Json[], merged.elements as Json[]];
    const sameElements = before.length === after.length && before.every((element, i) => element === after[i]);
    return sameElements && settings.length === 0 && !files ? this.#text : this.#format(merged);
  }

  #mergeElements(loaded: readonly SceneElement[], now: readonly SceneElement[]): object[] {
    const shown = new Map(loaded.filter((element) => !element.isDeleted).map((element) => [element.id, element]));
    const live = new Map(now.filter((element) => !element.isDeleted).map((element) => [element.id, element]));

    // What Excalidraw never showed (unknown types, zero sizes) stays behind the element that it followed.
    const unshown = new Map<string | null, Json[]>([[null, []]]);
    let anchor: string | null = null;
    for (const [id, element] of this.#stored) {
      if (live.has(id)) {
        anchor = id;
        unshown.set(id, []);
      } else if (!shown.has(id)) {
        unshown.get(anchor)?.push(element);
      }
    }

    // A label that the file only implies is written out, along with its container, once either is edited.
    const unitOf = ({ id, containerId }: SceneElement) => (this.#stored.has(id) ? id : (containerId ?? id));
    const edited = new Set<string>();
    for (const element of live.values()) {
      const original = shown.get(element.id);
      if (!original || isEdited(original, element)) edited.add(unitOf(element));
    }
    const written = [...live.values()].flatMap((element) => {
      const form = edited.has(unitOf(element)) ? element : (this.#stored.get(element.id) ?? []);
      return [form, unshown.get(element.id) ?? []].flat();
    });
    return [...(unshown.get(null) ?? []), ...written];
  }

  /** Adds new images and drops those whose last element was deleted. Undefined if nothing changes. */
  #mergeFiles(loaded: readonly SceneElement[], now: Drawing): Json | undefined {
    const usedBy = (elements: readonly SceneElement[]) =>
      new Set(elements.flatMap((element) => (!element.isDeleted && element.fileId) || []));
    const files = { ...this.#section("files") };
    const used = usedBy(now.elements);
    const added = [...used].filter((id) => !files[id] && now.files[id]);
    const dropped = [...usedBy(loaded)].filter((id) => !used.has(id));
    for (const id of added) files[id] = now.files[id];
    for (const id of dropped) delete files[id];
    return added.length + dropped.length > 0 ? files : undefined;
  }

  #section(name: "appState" | "files"): Json {
    const section = this.#json[name];
    return isObject(section) ? section : {};
  }

  /** Keeps the original's indentation, line ends and surrounding space, so that a diff shows only the edit. */
  #format(json: Json): string {
    const text = this.#text;
    if (!text.trim()) return JSON.stringify(json, null, 2);
    const indent = /^\s*\{\r?\n([ \t]+)/.exec(text)?.[1] ?? "";
    const body = JSON.stringify(json, null, indent).replaceAll("\n", text.includes("\r\n") ? "\r\n" : "\n");
    return text.slice(0, text.indexOf("{")) + body + text.slice(text.lastIndexOf("}") + 1);
  }
}

function parse(text: string): Json {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (error) {
    throw new Error(t.canvas.notJson((error as Error).message));
  }
  if (!isObject(json) || !Array.isArray(json.elements)) throw new Error(t.canvas.noElements);
  const position = json.elements.findIndex((element) => !isObject(element) || !hasNumbers(element));
  if (position >= 0) throw new Error(t.canvas.badElement(position + 1));
  return json;
}

/** Excalidraw fills in missing coordinates, but would compute with text. */
function hasNumbers(element: Json): boolean {
  const points = Array.isArray(element.points) ? element.points.flat() : [];
  const numbers = [element.x, element.y, element.width, element.height, element.angle, ...points];
  return numbers.every((value) => Number.isFinite(value ?? 0));
}
