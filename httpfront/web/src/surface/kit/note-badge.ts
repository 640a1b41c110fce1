import type { NoteMark } from "../contract";
import "../../ui/note-marks.css";

/** A note's number, for a surface that draws without React. */
export function noteBadge({ number, sent = false }: NoteMark): HTMLElement {
  const badge = Object.assign(document.createElement("span"), { className: "note-badge", textContent: number });
  badge.dataset.sent = String(sent);
  return badge;
}
