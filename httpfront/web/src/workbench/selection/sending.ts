import { clientId } from "../../api/shared/poll";
import { reachLeader } from "../../api/shared/tabs";
import type { PromptBody, PromptSelection } from "../../api/wire";
import { report } from "../../state/notices";
import type { Paging, SurfaceSelection } from "../../surface/contract";
import { documentAt, flushDocuments } from "../documents/documents";
import { commitEdits } from "../documents/unsaved";
import { visibleDocuments } from "../panel/store";
import { selectionWithinBudget } from "./budget";
import { isOnScreen, markSent, type ShownSelection, shownSelections, unsentSelections } from "./selections";
import { viewedFileEntries } from "./viewed-file";

interface SelectionRequest extends Partial<Paging> {
  purpose?: "send" | "tool";
}

/** What a prompt from this tab says of the panel. */
type PanelFields = Pick<PromptBody, "clientId" | "selections" | "front">;

/** How long a prompt from this tab waits for unsaved edits to reach the disk. */
const saveTimeoutMs = 2000;

/** How long it waits for a surface to add images and other costly parts to a selection. */
const prepareTimeoutMs = 10_000;

/** The sidecar reports a dropped selection within this time of reading it. A later report is of another message. */
const dropNoticeMs = 3000;

/** The sidecar keeps no more for one mention. */
const maxOriginalChars = 256 * 1024;

let lastRead = { selections: [] as ShownSelection[], at: 0 };

/** Wraps each prompt from this tab, so that it carries what the chip shows now, whatever is selected by then. */
export async function sendWithSelection(
  sessionId: string,
  send: (fields: PanelFields) => Promise<void>,
): Promise<void> {
  commitEdits();
  if (!isOnScreen(sessionId)) return send({ clientId: clientId(), selections: [] });
  const front = visibleDocuments();
  const shown = takeUnsent();
  try {
    const [selections] = await Promise.all([
      entriesForSend(shown, prepareOrKeep),
      within(saveTimeoutMs, Promise.allSettled([flushDocuments()])),
      reachLeader(), // the agent's calls in this turn must not go to a tab that is stuck
    ]);
    await send({ clientId: clientId(), selections, front });
  } catch (error) {
    giveBack(shown);
    throw error;
  }
}

/**
 * Answers the sidecar's read, for a tool or for a message from elsewhere. A message gets each selection once. The
 * agent's tools see a sent one too, since it is still highlighted.
 */
export async function readSelections(
  sessionId: string,
  request: SelectionRequest,
  unused: AbortSignal,
): Promise<PromptSelection[]> {
  if (!isOnScreen(sessionId)) return [];
  const { purpose, offset = 0, limit } = request;
  if (purpose !== "send") {
    return entriesOf(shownSelections.getState(), (each) => prepare(each, limit ? { offset, limit } : undefined));
  }
  const selections = takeUnsent();
  lastRead = { selections, at: Date.now() };
  unused.addEventListener("abort", () => giveBack(selections));
  return entriesForSend(selections, (each) => prepare(each, undefined, true), true);
}

/** The sidecar says that the last message went without its selections, so the next may have them. */
export function unmarkSent(): void {
  if (Date.now() - lastRead.at < dropNoticeMs) giveBack(lastRead.selections);
}

function takeUnsent(): ShownSelection[] {
  const unsent = unsentSelections();
  for (const selection of unsent) markSent(selection, true);
  return unsent;
}

function giveBack(selections: ShownSelection[]): void {
  for (const selection of selections) markSent(selection, false);
}

type Prepare = (selection: SurfaceSelection) => Promise<SurfaceSelection>;

async function entriesForSend(
  shown: ShownSelection[],
  prepareOne: Prepare,
  urgent = false,
): Promise<PromptSelection[]> {
  const viewed = viewedFileEntries();
  const originals = shown.map(({ selection }) => originalOf(selection, urgent));
  const entries = await entriesOf(shown, prepareOne);
  return [...entries.map((entry, at) => ({ ...entry, original: originals[at] })), ...viewed];
}

/** What lets a click on the mention find its content. If the surface fails, the message goes without it. */
function originalOf(selection: SurfaceSelection, urgent: boolean): PromptSelection["original"] {
  const view = documentAt(selection.resource.path)?.view;
  if (!view?.relocate) return undefined;
  try {
    const original = { elements: selection.elements, anchor: view.anchor?.(selection, urgent) };
    return JSON.stringify(original).length <= maxOriginalChars ? original : undefined;
  } catch (error) {
    reportError(error);
    return undefined;
  }
}

function entriesOf(shown: ShownSelection[], prepareOne: Prepare): Promise<PromptSelection[]> {
  return Promise.all(
    shown.map(async ({ source, revision, selection }) => ({
      ...selectionWithinBudget(await prepareOne(selection), shown.length),
      source: source.id,
      revision,
      operations: Object.keys(source.operations),
    })),
  );
}

async function prepare(selection: SurfaceSelection, paging?: Paging, urgent = false): Promise<SurfaceSelection> {
  const document = documentAt(selection.resource.path);
  const prepared = await document?.view?.prepare?.(selection, paging, urgent);
  document?.seen.flushSoon();
  return { facts: selection.facts, ...(prepared ?? selection) };
}

/** If the surface fails or hangs, the message still carries the selection as the chip showed it. */
async function prepareOrKeep(selection: SurfaceSelection): Promise<SurfaceSelection> {
  const prepared = await within(prepareTimeoutMs, prepare(selection).catch(report));
  const incomplete = "These rows may lack details and images; surface_read may have them.";
  return prepared || { ...selection, facts: [...(selection.facts ?? []), incomplete] };
}

function within<T>(milliseconds: number, work: Promise<T>): Promise<T | undefined> {
  return Promise.race([work, new Promise<undefined>((resolve) => setTimeout(resolve, milliseconds))]);
}
