/** What the rest of the page may use of the workbench. Surfaces use contract.ts instead. */

export { unsavedDocuments } from "./documents/documents";
export { UndoThisEdit } from "./documents/UndoButtons";
export { chooseFile, findChoices } from "./files/choices";
export { findFiles, openFile } from "./files/opening";
export { projectLinks } from "./files/project-links";
export { checkNotes, Notes, receiptsOf, showOpenNotes, TurnReceipts } from "./notes/entry";
export { SurfacePanel, usePanel } from "./panel/SurfacePanel";
export { MentionText } from "./selection/MentionText";
export { useSelectionHasPicture } from "./selection/pictures";
export { reselect } from "./selection/reselect";
export { SelectionChip } from "./selection/SelectionChip";
export { hasSelection, setLoadingSession, unsentSelections } from "./selection/selections";
export { sendWithSelection } from "./selection/sending";
export { clearTranscriptSelection, selectInTranscript, useTranscriptMarks } from "./selection/transcript";
export { showSession, startSurfaces } from "./start";
