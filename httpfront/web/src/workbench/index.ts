/** What the rest of the page may use of the workbench. Surfaces use contract.ts instead. */
export { MentionText } from "./chip/MentionText";
export { SelectionChip } from "./chip/SelectionChip";
export { checkNotes, Notes } from "./notes/entry";
export { findFiles } from "./opening";
export { projectLinks } from "./project-links";
export { SurfacePanel, usePanel } from "./SurfacePanel";
export { hasSelection } from "./selections";
export { sendWithSelection } from "./sending";
export { showSession, startSurfaces } from "./start";
export { clearTranscriptSelection, selectInTranscript, useTranscriptMarks } from "./transcript";
export { UndoThisEdit } from "./UndoButtons";
