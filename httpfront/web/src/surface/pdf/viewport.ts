import type { Size } from "../kit/region";
import { Store } from "../kit/store";
import { Layout, type Place, pixelsPerPoint, readingLine, type Zoom, zoomSteps } from "./layout";
import type { Part } from "./parts";
import type { Pdf } from "./pdf";
import { regionOf } from "./words";

interface ViewportState {
  zoom: Zoom;
  place: Place;
  /** A page that has not been near the screen is taken to be as large as the first. */
  sizes: Size[];
  /** The size of the element that scrolls. */
  view: Size;
  layout: Layout;
  /** Rises when the view must scroll to `place`, which is not so when the user has scrolled there. */
  moves: number;
}

/** US Letter, for a first page that is damaged. */
const defaultSize = { width: 612, height: 792 };

/** Which part of the document is on screen, and how large. It outlasts each version of the file. */
export class Viewport extends Store<ViewportState> {
  constructor() {
    const [sizes, view] = [[defaultSize], { width: 0, height: 0 }];
    const place = { page: 1, down: 0, line: 0, across: 0.5 };
    super({ zoom: "fit", place, sizes, view, layout: new Layout(sizes, "fit", view), moves: 0 });
  }

  /** The size of the current page, as a share of its real size. */
  get magnification(): number {
    const { layout, place } = this.get();
    return layout.box(place.page).scale / pixelsPerPoint;
  }

  setPages(count: number, firstSize = defaultSize): void {
    const { place } = this.get();
    const sizes = Array.from({ length: count }, () => firstSize);
    this.arrange({ sizes, place: { ...place, page: Math.min(place.page, count) } });
  }

  setPageSize(page: number, size: Size): void {
    const { sizes } = this.get();
    const known = sizes[page - 1];
    if (known && !isSameSize(known, size)) this.arrange({ sizes: sizes.with(page - 1, size) });
  }

  setView(view: Size): void {
    this.arrange({ view });
  }

  setZoom(zoom: Zoom): void {
    this.arrange({ zoom });
  }

  zoomBy(factor: number): void {
    this.setZoom(Math.min(Math.max(this.magnification * factor, Math.min(...zoomSteps)), Math.max(...zoomSteps)));
  }

  /** The next step of zoom in a direction, if there is one. */
  nextZoom(direction: "in" | "out"): number | undefined {
    const now = this.magnification;
    return direction === "in"
      ? zoomSteps.find((step) => step > now * 1.01)
      : zoomSteps.findLast((step) => step < now * 0.99);
  }

  scrolled(top: number, left: number): void {
    this.set({ place: this.get().layout.placeAt(top, left) });
  }

  /** Puts a point of a page at the top of the view. A number beyond the document means its nearest end. */
  goTo(page: number, down = 0): void {
    const within = Math.min(Math.max(page, 1), this.get().sizes.length);
    this.moveTo({ page: within, down, line: 0 });
  }

  async reveal(pdf: Pdf, part: Part): Promise<void> {
    const { page } = part;
    const [size, region] = await Promise.all([pdf.size(page), regionOf(pdf, part)]);
    if (!region) return this.goTo(page);
    this.setPageSize(page, size);
    const { layout, view } = this.get();
    const { scale } = layout.box(page);
    const across = 0.5 + ((region.x + region.width / 2 - size.width / 2) * scale) / layout.width;
    // A tall region starts higher, so that more of it shows.
    const line = Math.max(0.02, Math.min(readingLine, (1 - (region.height * scale) / view.height) / 2));
    this.moveTo({ page, down: region.y / size.height, line, across: layout.width > view.width ? across : 0.5 });
  }

  /** Without a change, scrolls to the place again, which an element forgets when it is moved. */
  moveTo(change: Partial<Place> = {}): void {
    const { place, moves } = this.get();
    this.set({ place: { ...place, ...change }, moves: moves + 1 });
  }

  private arrange(change: Partial<ViewportState>): void {
    const { sizes, zoom, view, moves } = { ...this.get(), ...change };
    this.set({ ...change, layout: new Layout(sizes, zoom, view), moves: moves + 1 });
  }
}

const isSameSize = (a: Size, b: Size) => a.width === b.width && a.height === b.height;
