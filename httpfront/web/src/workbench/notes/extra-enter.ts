/**
 * The Enter that ends a comment gives the keyboard back to a document, where the noted content is still selected and
 * another Enter would replace it. So documents get no Enter until the user has pressed another key or clicked. An Enter
 * that is being held does nothing anywhere, since in the composer it would send the message.
 */
export function ignoreExtraEnter(): void {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  const onKeyDown = (event: KeyboardEvent) => {
    // Enter ends a comment with these too.
    if (["Control", "Alt", "Meta"].includes(event.key)) return;
    const inDocument = event.target instanceof Element && event.target.closest(".surface-document") !== null;
    if (event.key !== "Enter" || !(inDocument || event.repeat)) return listening.abort();
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("keydown", onKeyDown, options);
  addEventListener("pointerdown", () => listening.abort(), options);
}
