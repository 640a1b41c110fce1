import { createStore } from "zustand";
import { isAttached } from "../../state/attached-files";
import type { SurfaceSource } from "../../surface/contract";
import { fileName, isAddress, isWebAddress } from "../files/paths";

interface Registration {
  source: SurfaceSource;
  /** The URL of the extension's module that registered it. Undefined for a built-in source. */
  module?: string;
}

let registrations: Registration[] = [];
let enabledModules: string[] = [];

/** The built-in sources and those of the enabled modules, by `order`. */
export const sources = createStore<SurfaceSource[]>(() => []);

/** A source replaces an earlier one with its id, as when its extension is reloaded. */
export function registerSource(source: SurfaceSource, module?: string): () => void {
  const registration = { source, module };
  const others = registrations.filter((other) => other.module !== module || other.source.id !== source.id);
  registrations = [...others, registration];
  updateSources();
  return () => {
    registrations = registrations.filter((other) => other !== registration);
    updateSources();
  };
}

/** A module cannot be unloaded, so the sources of other projects' modules are hidden instead. */
export function enableModules(urls: string[]): void {
  enabledModules = urls;
  updateSources();
}

/** The files whose text the user has switched to. */
const shownAsText = new Set<string>();

/** A rendered view would serve an attached file from the project's folder, where it does not lie. */
export const isShownAsText = (path: string) => shownAsText.has(path) || isAttached(path);

export function setShownAsText(path: string, asText: boolean): void {
  if (asText) shownAsText.add(path);
  else shownAsText.delete(path);
  updateSources();
}

/** The files in which a source found nothing embedded, each with that source's id. */
const passedOn = new Map<string, string>();

/** Leaves a file to the next source that accepts it. */
export function passOn(path: string, source: SurfaceSource): void {
  passedOn.set(path, source.id);
  updateSources();
}

/** Lets every source have a look at the file again, when it is next opened. */
export const forgetPassingOn = (path: string) => passedOn.delete(path);

export function canShowAsText(path: string): boolean {
  return !isAddress(path) && !isAttached(path) && firstAccepting(path, sources.getState())?.rendersText === true;
}

export function sourceFor(path: string, among = sources.getState()): SurfaceSource | undefined {
  const source = firstAccepting(path, among);
  return source?.rendersText && isShownAsText(path) ? among.find(({ id }) => id === "text") : source;
}

/** The source that a file belongs to, even while the user has switched to its text. */
export const ownSourceFor = (path: string, among = sources.getState()) => firstAccepting(path, among);

/** An address may end like a file's name, so it goes only to a source that expects addresses. */
function firstAccepting(path: string, among: SurfaceSource[]): SurfaceSource | undefined {
  const accepts = (source: SurfaceSource) =>
    isAddress(path) && source.content !== "none" ? source.acceptsAddress?.(path) : source.accepts(path);
  return among.find((source) => passedOn.get(path) !== source.id && accepts(source));
}

/** What a document's tab says. */
export function documentName(path: string, source = sourceFor(path)): string {
  return isAddress(path) && !isWebAddress(path) ? (source?.label ?? path) : fileName(path);
}

/** The built-in sources and those of these modules, by `order`. */
export function sourcesWith(modules: string[]): SurfaceSource[] {
  const enabled = registrations.filter(({ module }) => module === undefined || modules.includes(module));
  const byId = new Map(enabled.map(({ source }) => [source.id, source]));
  return [...byId.values()].sort((a, b) => a.order - b.order);
}

function updateSources(): void {
  sources.setState(sourcesWith(enabledModules), true);
}
