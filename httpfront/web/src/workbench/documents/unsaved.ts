import { documents, flushDocuments, unsavedDocuments } from "./documents";

/** Ends every edit in progress and keeps it, so that the next save and the selection include it. */
export function commitEdits(): void {
  for (const open of documents.getState()) open.sync.edit.commit();
}

/** Saves when the user leaves the page, and keeps what cannot be saved in time for the page that follows. */
export function protectUnsavedWork(): void {
  // The user may be about to ask about the file in the terminal. An edit in progress stays open for their return.
  addEventListener("blur", flushDocuments);
  document.addEventListener("visibilitychange", flushDocuments);
  addEventListener("beforeunload", (event) => {
    commitEdits();
    if (unsavedDocuments().length === 0) return;
    void flushDocuments();
    event.preventDefault();
  });
  addEventListener("pagehide", () => {
    commitEdits();
    for (const open of unsavedDocuments()) open.sync.backUp();
  });
}
