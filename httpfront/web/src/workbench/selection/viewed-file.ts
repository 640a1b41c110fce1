import type { PromptSelection } from "../../api/wire";
import { sharedStore } from "../../state/shared-store";
import type { OpenDocument } from "../documents/document";
import { documentAt } from "../documents/documents";
import { isAddress, isWebAddress } from "../files/paths";
import { visibleDocuments } from "../panel/store";

/** Whether messages tell the model which file the panel shows. */
export const useShareViewedFile = sharedStore("easel.viewed-file", 1, { on: true });

/** What "this file" means: the document on screen that was last used. */
export function viewedDocument(): OpenDocument | undefined {
  const path = visibleDocuments().find((shown) => !isAddress(shown) || isWebAddress(shown));
  return path === undefined ? undefined : documentAt(path);
}

/** The entry, if any, that names the viewed file among the selections of a message. */
export function viewedFileEntries(): PromptSelection[] {
  const viewed = viewedDocument();
  if (!useShareViewedFile.getState().on || viewed?.state.getState().phase !== "ready") return [];
  const { source, path, name } = viewed;
  return [{ source: source.id, revision: 0, resource: { path, display: name }, elements: [], viewed: true }];
}
