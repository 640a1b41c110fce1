const blocks = "p, div, li, dt, dd, h1, h2, h3, h4, h5, h6, pre, br, hr, summary, caption";

/** What a reader sees of some HTML. A table's rows become lines, with a bar between cells. */
export function htmlText(html: string): string {
  // This document is inert: it runs no script and loads nothing.
  const { body } = new DOMParser().parseFromString(html, "text/html");
  for (const hidden of body.querySelectorAll("script, style, template, noscript")) hidden.remove();
  for (const row of body.querySelectorAll("tr")) {
    const cells = [...row.cells].map(({ textContent, colSpan }) => oneLine(textContent) + " |".repeat(colSpan - 1));
    row.replaceChildren(`${cells.join(" | ")}\n`);
  }
  for (const block of body.querySelectorAll(blocks)) block.after("\n");
  return body.textContent.split("\n").map(oneLine).filter(Boolean).join("\n");
}

const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();
