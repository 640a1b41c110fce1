import { useStore } from "zustand";
import { documentAt } from "../documents/documents";
import { type ShownSelection, shownSelections } from "./selections";

function sendsPicture({ selection, status }: ShownSelection): boolean {
  if (status.sent) return false;
  return Boolean(selection.images?.length || documentAt(selection.resource.path)?.view?.hasPicture?.(selection));
}

/** Whether what is selected will add a picture to the next message. */
export const useSelectionHasPicture = () => useStore(shownSelections, (shown) => shown.some(sendsPicture));
