import { createStore } from "zustand";
import { notify } from "../state/notices";
import type { Applied } from "./contract";
import type { OpenDocument } from "./document";
import { showDocument } from "./panel";
import { reasonOf } from "./refusal";
import { text } from "./words";

export interface AgentEdit {
  sessionId: string;
  document: OpenDocument;
  generation: number;
  applied: Applied;
}

const depth = 20;

/** What the Undo button can take back, oldest first. */
export const agentEdits = createStore<AgentEdit[]>(() => []);

export function recordEdit(sessionId: string, document: OpenDocument, applied: Applied): void {
  const edit = { sessionId, document, generation: document.generation.getState(), applied };
  agentEdits.setState([...agentEdits.getState(), edit].slice(-depth), true);
}

export function forgetEdits(unwanted: (edit: AgentEdit) => boolean): void {
  agentEdits.setState(
    agentEdits.getState().filter((edit) => !unwanted(edit)),
    true,
  );
}

export async function undoEdit(edit: AgentEdit): Promise<void> {
  const { document } = edit;
  forgetEdits((other) => other === edit);
  showDocument(document.path);
  try {
    await document.withView(async () => {
      if (edit.generation !== document.generation.getState()) throw new Error(text.reloaded(document.name));
      await edit.applied.undo();
      document.changed();
    });
    await document.flush();
  } catch (error) {
    notify("warning", text.undoFailed(reasonOf(error)));
  }
}
