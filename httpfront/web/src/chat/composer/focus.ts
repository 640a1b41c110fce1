export const editorID = "composer";

export function focusComposer(): void {
  document.getElementById(editorID)?.focus();
}

/**
 * Gives the composer the keyboard unless the user is in a field such as the search, since a session can appear at any
 * moment. A dialog's field does not count: it has led to the session, and is closing.
 */
export function offerFocusToComposer(): void {
  if (!document.activeElement?.matches("input:read-write:not([role=dialog] *)")) focusComposer();
}
