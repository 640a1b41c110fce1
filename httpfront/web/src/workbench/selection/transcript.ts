/** Pointing at the conversation itself: text in a reply, or lines of an edit's card. */

import { useMemo } from "react";
import { useStore } from "zustand";
import type { Part } from "../../api/wire";
import { navigate } from "../../state/address";
import { useNotes } from "../../state/drafts";
import type { ElementRow, NoteMark, SurfaceSelection, SurfaceSource } from "../../surface/contract";
import { t } from "../../ui/i18n";
import { registerSource } from "../documents/sources";
import { publish, setVisible, shownSelections } from "./selections";

type PartID = Pick<Part, "id" | "sessionID" | "messageID">;

const id = "transcript";
const addressOf = (part: PartID) => `${id}://${part.sessionID}/${part.messageID}/${part.id}`;

/** It has selections but no documents, since the chat shows its content. */
export const transcriptSource: SurfaceSource = {
  id,
  label: t.common.conversation,
  icon: "M4 5h16v11H9l-5 4z",
  order: 0,
  operations: {},
  accepts: () => false,
  mount: () => Promise.reject(new Error("the conversation is not shown in the panel")),
  reveal(address) {
    const [, , session, message] = address.split("/");
    navigate({ session, message });
  },
};

/** Call once. */
export function startTranscriptSource(): void {
  registerSource(transcriptSource);
  setVisible(id, true);
}

export interface PartSelection extends Pick<SurfaceSelection, "elements" | "summary" | "facts"> {
  display: string;
  file?: string;
}

/** Replaces whatever was selected in the conversation. */
export function selectInTranscript(part: PartID, { display, file, ...selection }: PartSelection): void {
  publish(id, null);
  publish(id, { ...selection, resource: { path: addressOf(part), display, file } });
}

export function clearTranscriptSelection(): void {
  if (shownSelections.getState().some(({ source }) => source === transcriptSource)) publish(id, null);
}

const nothing: ElementRow[] = [];

/** The ids that are selected in a part, and its notes. */
export function useTranscriptMarks(part: PartID): { selected: string[]; notes: NoteMark[] } {
  const address = addressOf(part);
  const rows = useStore(
    shownSelections,
    (shown) => shown.find(({ selection }) => selection.resource.path === address)?.selection.elements ?? nothing,
  );
  const notes = useNotes(part.sessionID);
  return useMemo(() => {
    const marks = (notes ?? []).flatMap(({ resource, comment, elements }, at) =>
      resource.path === address ? { number: at + 1, comment, elementIds: elements.map((row) => row.id) } : [],
    );
    return { selected: rows.map((row) => row.id), notes: marks };
  }, [address, rows, notes]);
}
