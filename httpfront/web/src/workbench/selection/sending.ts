import { clientId } from "../../api/shared/poll";
import { setSending } from "../../api/shared/presence";
import type { Paging, SurfaceSelection } from "../../surface/contract";
import { documentAt, flushDocuments } from "../documents/documents";
import { commitEdits } from "../documents/unsaved";
import { shownProject } from "../files/project";
import { selectionWithinBudget } from "./budget";
import { markSent, type ShownSelection, shownSelections, unsentSelections } from "./selections";
import { viewedFileEntries } from "./viewed-file";

/** A prompt from this tab, with the chip as it was when the user sent it. */
interface Prompt {
  sessionId: string | undefined;
  shown: ShownSelection[];
  answer: Promise<unknown[]>;
  read: boolean;
}

interface SelectionRequest extends Partial<Paging> {
  purpose?: "send" | "tool";
}

/** How long a prompt from this tab waits for its images and for unsaved edits to reach the disk. */
const preparationMs = 2000;

/** The sidecar reports a dropped selection within this time of reading it. A later report is of another message. */
const dropNoticeMs = 3000;

const prompts: Prompt[] = [];
let lastRead = { selections: [] as ShownSelection[], at: 0 };

/** Wraps each prompt from this tab, so that it carries what the chip shows now, whatever is selected by then. */
export async function sendWithSelection(send: (clientId: string) => Promise<void>): Promise<void> {
  commitEdits();
  const shown = takeUnsent();
  const prompt = { sessionId: shownProject.getState()?.sessionId, shown, answer: answerForSend(shown), read: false };
  prompts.push(prompt);
  try {
    const prepared = Promise.allSettled([prompt.answer, flushDocuments()]);
    await Promise.all([setSending(true), Promise.race([prepared, new Promise((go) => setTimeout(go, preparationMs))])]);
    await send(clientId());
    if (!prompt.read) giveBack(shown);
  } catch (error) {
    giveBack(shown);
    throw error;
  } finally {
    prompts.splice(prompts.indexOf(prompt), 1);
    if (prompts.length === 0) void setSending(false);
  }
}

/** A message gets each selection once. The agent's tools see a sent one too, since it is still highlighted. */
export async function readSelections(sessionId: string, request: SelectionRequest): Promise<unknown[]> {
  const onScreen = sessionId === shownProject.getState()?.sessionId;
  const { purpose, offset = 0, limit } = request;
  if (purpose !== "send")
    return answerWith(onScreen ? shownSelections.getState() : [], limit ? { offset, limit } : undefined);
  const prompt = prompts.find((waiting) => waiting.sessionId === sessionId && !waiting.read);
  if (!prompt && !onScreen) return [];
  if (prompt) prompt.read = true;
  lastRead = { selections: prompt?.shown ?? takeUnsent(), at: Date.now() };
  return prompt?.answer ?? answerForSend(lastRead.selections);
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

async function answerForSend(shown: ShownSelection[]): Promise<unknown[]> {
  const viewed = viewedFileEntries();
  return [...(await answerWith(shown)), ...viewed];
}

function answerWith(shown: ShownSelection[], paging?: Paging): Promise<unknown[]> {
  return Promise.all(
    shown.map(async ({ source, revision, selection }) => ({
      ...selectionWithinBudget(await prepare(selection, paging), shown.length),
      source: source.id,
      revision,
      operations: Object.keys(source.operations),
    })),
  );
}

async function prepare(selection: SurfaceSelection, paging?: Paging): Promise<SurfaceSelection> {
  const document = documentAt(selection.resource.path);
  const prepared = await document?.view?.prepare?.(selection, paging);
  document?.seen.flushSoon();
  return { facts: selection.facts, ...(prepared ?? selection) };
}
