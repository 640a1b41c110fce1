/** What the page uses of the surface bridge. Surfaces use contract.ts instead. */
export { MentionText } from "./chip/MentionText";
export { SelectionChip } from "./chip/SelectionChip";
export { findFiles, openFile } from "./opening";
export { SurfacePanel, usePanel } from "./SurfacePanel";
export { hasSelection } from "./selections";
export { sendWithSelection } from "./sending";
export { showSession, startSurfaces } from "./start";
