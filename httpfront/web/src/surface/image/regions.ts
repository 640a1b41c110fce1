import type { NoteMark } from "../contract";
import type { Region } from "../kit/picture";
import { Store } from "../kit/store";

/** Such as `40,20,100x50`. */
export const idOf = ({ x, y, width, height }: Region): string => `${x},${y},${width}x${height}`;

/** The selected and noted parts of an image. */
export class Regions extends Store<{ selected?: Region; notes: NoteMark[] }> {
  readonly whole: Region;

  constructor(readonly image: HTMLImageElement) {
    super({ notes: [] });
    this.whole = { x: 0, y: 0, width: image.naturalWidth, height: image.naturalHeight };
  }

  /** The region with an id, unless it reaches beyond the image. */
  parse(id: string): Region[] {
    const [x = 0, y = 0, width = 0, height = 0] = /^(\d+),(\d+),(\d+)x(\d+)$/.exec(id)?.slice(1).map(Number) ?? [];
    return width && height && x + width <= this.whole.width && y + height <= this.whole.height
      ? [{ x, y, width, height }]
      : [];
  }

  select(selected: Region | undefined): void {
    this.set({ selected });
  }

  markNotes(notes: NoteMark[]): void {
    this.set({ notes });
  }
}
