import { t } from "../../ui/i18n";
import { matchEqual } from "../kit/follow";

/** A text file's byte-order mark and line ends, which the editor does not hold. */
export class TextFile {
  /** With LF between its lines. */
  readonly text: string;
  private readonly mark: string;
  private readonly ends: string[];
  private readonly usualEnd: string;

  constructor(content: string) {
    if (content.includes("\0")) throw new Error(t.text.binary);
    this.mark = content.startsWith("\uFEFF") ? "\uFEFF" : "";
    this.text = content.slice(this.mark.length).replace(/\r\n?/g, "\n");
    this.ends = content.match(/\r\n?|\n/g) ?? [];
    const kinds = [...Map.groupBy(this.ends, String)].sort(([, a], [, b]) => b.length - a.length);
    this.usualEnd = kinds[0]?.[0] ?? "\n";
  }

  /** Where ends are mixed, a line keeps its own, also when it is edited. A new line gets the most common. */
  serialize(lines: string[]): string {
    if (this.ends.every((end) => end === this.usualEnd)) return this.mark + lines.join(this.usualEnd);
    const matching = matchEqual(this.text.split("\n"), lines);
    for (const { oldStart, oldEnd, newStart, newEnd } of matching.gaps()) {
      for (let at = 0; at < Math.min(oldEnd - oldStart, newEnd - newStart); at++)
        matching.pair(oldStart + at, newStart + at);
    }
    const endOf = (index: number) => this.ends[matching.oldIndex(index) ?? -1] ?? this.usualEnd;
    return this.mark + lines.map((line, index) => (index < lines.length - 1 ? line + endOf(index) : line)).join("");
  }
}
