import { clientId } from "../api/shared/poll";
import { setSending } from "../api/shared/roster";
import { withinBudget } from "./budget";
import type { Paging, SurfaceSelection } from "./contract";
import { documentAt, flushDocuments } from "./documents";
import { shownProject } from "./project";
import { markSent, type ShownSelection, shownSelections } from "./selections";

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

const prompts: Prompt[] = [];
let lastSent: ShownSelection[] = [];

/** Wraps each prompt from this tab, so that it carries what the chip shows now, whatever is selected by then. */
export async function sendWithSelection(send: (clientId: string) => Promise<void>): Promise<void> {
  const shown = shownSelections.getState();
  const prompt = { sessionId: shownProject.getState()?.sessionId, shown, answer: answerWith(shown), read: false };
  prompts.push(prompt);
  try {
    const prepared = Promise.allSettled([prompt.answer, flushDocuments()]);
    await Promise.all([setSending(true), Promise.race([prepared, new Promise((go) => setTimeout(go, preparationMs))])]);
    await send(clientId());
  } catch (error) {
    if (prompt.read) unmarkSent(shown);
    throw error;
  } finally {
    prompts.splice(prompts.indexOf(prompt), 1);
    if (prompts.length === 0) void setSending(false);
  }
}

/** A prompt from elsewhere, such as the terminal, gets only what has not been sent yet. */
export async function readSelections(sessionId: string, request: SelectionRequest): Promise<unknown[]> {
  const shown = sessionId === shownProject.getState()?.sessionId ? shownSelections.getState() : [];
  const { purpose, offset = 0, limit } = request;
  if (purpose !== "send") return answerWith(shown, limit ? { offset, limit } : undefined);
  const prompt = prompts.find((waiting) => waiting.sessionId === sessionId && !waiting.read);
  if (prompt) prompt.read = true;
  lastSent = prompt?.shown ?? shown.filter(({ standing }) => !standing.sent);
  for (const selection of lastSent) markSent(selection, true);
  return prompt?.answer ?? answerWith(lastSent);
}

/** The message went without these selections after all, so the next may have them. */
export function unmarkSent(selections = lastSent): void {
  for (const selection of selections) markSent(selection, false);
}

function answerWith(shown: ShownSelection[], paging?: Paging): Promise<unknown[]> {
  return Promise.all(
    shown.map(async ({ source, revision, selection }) => ({
      ...withinBudget(await prepare(selection, paging), shown.length),
      source: source.id,
      revision,
      operations: Object.keys(source.operations),
    })),
  );
}

async function prepare(selection: SurfaceSelection, paging?: Paging): Promise<SurfaceSelection> {
  const document = documentAt(selection.resource.path);
  const prepared = await document?.view?.prepare?.(selection, paging);
  document?.seen.syncSoon();
  return prepared ?? selection;
}
