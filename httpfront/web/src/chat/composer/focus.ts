export const editorID = "composer";

export function focusComposer(): void {
  document.getElementById(editorID)?.focus();
}
