import type { NoteMark } from "../contract";
import type { Region } from "../kit/picture";
import { isWithin, parseRegion } from "../kit/region";
import { Store } from "../kit/store";

/** The selected and noted parts of an image. */
export class Regions extends Store<{ selected?: Region; notes: NoteMark[] }> {
  readonly whole: Region;

  constructor(readonly image: HTMLImageElement) {
    super({ notes: [] });
    this.whole = { x: 0, y: 0, width: image.naturalWidth, height: image.naturalHeight };
  }

  /** The region with an id, unless it reaches beyond the image. */
  parse(id: string): Region[] {
    const region = parseRegion(id);
    return region && isWithin(region, this.whole) ? [region] : [];
  }

  select(selected: Region | undefined): void {
    this.set({ selected });
  }

  markNotes(notes: NoteMark[]): void {
    this.set({ notes });
  }
}
