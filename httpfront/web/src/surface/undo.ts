import type { Applied } from "./contract";
import type { OpenDocument } from "./document";
import { notify, reasonOf } from "./notice";
import { showDocument } from "./panel";
import { Store } from "./store";
import { text } from "./words";

export interface AgentEdit {
  sessionId: string;
  document: OpenDocument;
  generation: number;
  applied: Applied;
}

const depth = 20;

/** What the Undo button can take back, oldest first. */
export const agentEdits = new Store<AgentEdit[]>([]);

export function recordEdit(sessionId: string, document: OpenDocument, applied: Applied): void {
  const edit = { sessionId, document, generation: document.generation.get(), applied };
  agentEdits.set([...agentEdits.get(), edit].slice(-depth));
}

export function forgetEdits(unwanted: (edit: AgentEdit) => boolean): void {
  agentEdits.set(agentEdits.get().filter((edit) => !unwanted(edit)));
}

export async function undoEdit(edit: AgentEdit): Promise<void> {
  const { document } = edit;
  forgetEdits((other) => other === edit);
  showDocument(document.path);
  try {
    await document.withView(async () => {
      if (edit.generation !== document.generation.get()) throw new Error(text.reloaded(document.name));
      await edit.applied.undo();
      document.changed();
    });
    await document.flush();
  } catch (error) {
    notify(text.undoFailed(reasonOf(error)));
  }
}
