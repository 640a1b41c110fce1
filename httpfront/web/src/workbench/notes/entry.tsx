/** The part of notes that is in the first load. The rest loads once there is a document, a selection or a note. */
import { type ComponentType, lazy, useEffect, useState } from "react";
import { useStore } from "zustand";
import { loadComposerState, useComposerState } from "../../state/drafts";
import { report } from "../../state/notices";
import type { SurfaceSelection } from "../../surface/contract";
import { panel } from "../panel/store";
import { shownSelections } from "../selection/selections";

const load = () => import("./loaded");

const loadReceipts = () => import("./ReceiptList");

export const TurnReceipts = lazy(loadReceipts);

export const showOpenNotes = (session: string) => loadReceipts().then((loaded) => loaded.showOpenNotes(session));

export const receiptsOf = async (session: string, messageID: string) =>
  (await (await import("./receipts")).fetchReceipts(session, messageID)).receipts;

export const addNote = (source: string, selection: SurfaceSelection): void =>
  void load().then((notes) => notes.addNote(source, selection));

/** The Note button and the draft's notes. They go above the composer's text. */
export function Notes({ session }: { session: string }) {
  const hasNotes = Boolean(useComposerState(session).draft.notes?.length);
  const panelOpen = useStore(panel, ({ open }) => open);
  const selected = useStore(shownSelections, (shown) => shown.length > 0);
  const wanted = hasNotes || panelOpen || selected;
  const [loaded, setLoaded] = useState<{ NoteList: ComponentType<{ session: string }> }>();
  useEffect(() => {
    if (wanted) load().then(setLoaded, report);
  }, [wanted]);
  return loaded && <loaded.NoteList key={session} session={session} />;
}

/** Before a send, brings the draft's notes up to date with their files. Gives nothing to wait for if it has none. */
export function checkNotes(session: string): Promise<void> | undefined {
  if (!loadComposerState(session).draft.notes?.length) return undefined;
  return load().then((notes) => notes.checkNotes(session), report);
}
