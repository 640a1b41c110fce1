/** Where the pages lie in the column that scrolls, in CSS pixels. */

import type { Size } from "../kit/region";

/** A share of the page's real size, or the width of the view. */
export type Zoom = number | "fit";

export const zoomSteps = [0.25, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3, 4];

export const pixelsPerPoint = 96 / 72;

/** Between the pages, and around them. */
const gap = 12;

/** In a wide view, a page that is fitted grows no larger than this zoom. */
const maxFit = 1.5;

/** Firefox scrolls through no taller element. */
const maxHeight = 17_000_000;

/** The share of the view's height at which the user is taken to read. */
export const readingLine = 0.3;

/** A point of a page that stays where it is on screen when the zoom, the view or the file changes. */
export interface Place {
  page: number;
  /** The share of the page's height that is above the point. */
  down: number;
  /** The share of the view's height that is above the point. */
  line: number;
  /** The share of the column's width that is left of the middle of the view. */
  across: number;
}

export interface PageBox extends Size {
  top: number;
  /** Pixels for each point. */
  scale: number;
}

export class Layout {
  readonly width: number;
  readonly height: number;
  private readonly boxes: PageBox[] = [];

  constructor(
    sizes: Size[],
    zoom: Zoom,
    private readonly view: Size,
  ) {
    const room = Math.max(view.width - 2 * gap, 1);
    const scaleOf = ({ width }: Size) =>
      zoom === "fit" ? Math.min(room / width, maxFit * pixelsPerPoint) : zoom * pixelsPerPoint;
    const wanted = sizes.reduce((sum, size) => sum + size.height * scaleOf(size), 0);
    const shrink = Math.min(1, (maxHeight - gap * (sizes.length + 1)) / wanted);
    let [top, widest] = [gap, room];
    for (const size of sizes) {
      const scale = scaleOf(size) * shrink;
      const [width, height] = [Math.floor(size.width * scale + 0.01), Math.floor(size.height * scale) || 1];
      this.boxes.push({ top, width, height, scale });
      top += height + gap;
      widest = Math.max(widest, width);
    }
    [this.width, this.height] = [widest + 2 * gap, top];
  }

  box(page: number): PageBox {
    return this.boxes[Math.min(page, this.boxes.length) - 1] as PageBox;
  }

  scrollOf({ page, down, line, across }: Place): { top: number; left: number } {
    const { top, height } = this.box(page);
    // The start of a page is shown with the gap above it.
    const wanted = top + down * height - line * this.view.height - (down === 0 && line === 0 ? gap : 0);
    return {
      top: Math.max(0, Math.min(wanted, this.height - this.view.height)),
      left: across * this.width - this.view.width / 2,
    };
  }

  placeAt(scrollTop: number, scrollLeft: number): Place {
    const { width, height } = this.view;
    const below = this.height - height - scrollTop;
    // Near either end the line moves to the view's edge, so that short pages there can become the current one too.
    const line = Math.min(Math.max(readingLine, 1 - below / height), scrollTop / height);
    const y = scrollTop + line * height;
    const page = this.pageAt(y);
    const box = this.box(page);
    return { page, down: (y - box.top) / box.height, line, across: (scrollLeft + width / 2) / this.width };
  }

  /** The first and the last of the pages that are on screen, or within half a screen of it. */
  pagesNear(place: Place): [first: number, last: number] {
    const { top } = this.scrollOf(place);
    return [this.pageAt(top - this.view.height / 2), this.pageAt(top + this.view.height * 1.5)];
  }

  private pageAt(y: number): number {
    return Math.max(1, this.boxes.findLastIndex(({ top }) => top <= y) + 1);
  }
}
