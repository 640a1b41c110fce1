/** The selected and the noted elements, which are followed as the page changes. */

import type { Anchor, Picked, PickerMethods } from "../protocol";
import { findAnchored, follow, type Tracked, track } from "./anchors";
import { onMutation, settle } from "./mutations";
import { address } from "./origin";
import { outline, redraw } from "./overlay";
import { report } from "./report";
import { watchSources } from "./source/watch";

const maxSelected = 50;
/** A hot reload takes elements away and puts others back, so the page is looked at a moment after it changes. */
const followMs = 150;

let selected: Tracked[] = [];
let selectedAt = "";
let notes: Parameters<PickerMethods["mark"]>[0] = [];
let stopWatching: (() => void) | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;

const reported = (): Picked[] => selected.map(({ id, anchor }) => ({ id, anchor }));

export const selectedElements = () => selected.map(({ element }) => element);

export function pick(elements: Element[]): void {
  show(elements.slice(-maxSelected).map(track));
  report("picked", reported());
}

export function onlyMatch(selector: string): Element | undefined {
  const matches = document.querySelectorAll(selector);
  return matches.length === 1 ? matches[0] : undefined;
}

export function selectById(ids: string[]): Picked[] {
  const elements = ids.flatMap((id) => onlyMatch(id) ?? []);
  elements[0]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  show(elements.slice(0, maxSelected).map(track));
  return reported();
}

export async function restore(anchors: Anchor[]): Promise<void> {
  await settle();
  if (selected.length > 0) return; // the user has picked meanwhile
  show(anchors.flatMap((anchor) => findAnchored(anchor) ?? []).map(track));
  report("followed", reported());
}

export const markNotes: PickerMethods["mark"] = (marked) => {
  notes = marked;
  show(selected);
};

/** Brings the selection up to date now. */
export function followSelection(): void {
  clearTimeout(timer);
  timer = undefined;
  const before = JSON.stringify(reported());
  show(selected.flatMap((each) => follow(each, address() === selectedAt) ?? []));
  if (JSON.stringify(reported()) !== before) report("followed", reported());
}

function show(tracked: Tracked[]): void {
  [selected, selectedAt] = [tracked, address()];
  outline("selected", tracked);
  watchSources(selectedElements(), () => report("followed", reported()));
  const noted = notes.flatMap(({ number, anchors }) =>
    anchors.flatMap((anchor) => findAnchored(anchor) ?? []).map((element) => ({ element, label: String(number) })),
  );
  outline("note", noted);
  if (selected.length + notes.length === 0) {
    stopWatching?.();
    stopWatching = undefined;
    return;
  }
  stopWatching ??= onMutation(() => {
    redraw();
    timer ??= setTimeout(followSelection, followMs);
  });
}
