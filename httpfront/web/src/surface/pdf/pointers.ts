import type { Outcome, SurfaceSelection } from "../contract";
import { storedAnchor } from "../kit/copies";
import { selectionOf } from "./describe";
import { anchorPassages, findPassages, findReplacement, type PassageAnchor } from "./find-passage";
import { anchorRegion, findRegion, placeOfRegion, type RegionAnchor } from "./find-region";
import { idOf, isPassage, isRegion, type Part } from "./parts";
import type { Pdf } from "./pdf";

/** It is stored with notes and mentions. */
type PdfAnchor = { version: 1 } & ({ passage: PassageAnchor } | { region: RegionAnchor });

/** More than the notes of one draft, whose anchors are asked for one after the other. */
const maxKept = 500;

/**
 * Makes the selections of one version of a PDF, and finds those of other versions in it. The bridge asks for a selection's
 * anchor without waiting, so each is made together with its selection.
 */
export class Pointers {
  private readonly anchors = new Map<string, PdfAnchor>();

  constructor(
    readonly pdf: Pdf,
    private readonly path: string,
  ) {}

  async selectionOf(parts: Part[]): Promise<SurfaceSelection | null> {
    const [selection] = await Promise.all([selectionOf(this.pdf, this.path, parts), this.keepAnchor(parts)]);
    return selection;
  }

  anchorOf(ids: string[]): PdfAnchor | undefined {
    return this.anchors.get(ids.join());
  }

  /** The parts with the same content now, or none. `steps` limits how many pages away that may be. */
  async find(stored: unknown, steps?: number[]): Promise<Part[]> {
    const anchor = storedAnchor<PdfAnchor>(stored, 1);
    if (!anchor) return [];
    if ("passage" in anchor) return findPassages(this.pdf, anchor.passage, steps);
    const found = await findRegion(this.pdf, anchor.region, steps);
    return found ? [found] : [];
  }

  /** The parts that stand where the content stood, between the same words. */
  async findEdited(stored: unknown): Promise<Part[]> {
    const anchor = storedAnchor<PdfAnchor>(stored, 1);
    if (!anchor) return [];
    if ("passage" in anchor) return findReplacement(this.pdf, anchor.passage);
    const place = await placeOfRegion(this.pdf, anchor.region);
    return place ? [place] : [];
  }

  async revisit(stored: unknown): Promise<{ outcome: Outcome; elementIds: string[] } | null> {
    if (!storedAnchor<PdfAnchor>(stored, 1)) return null;
    const same = await this.find(stored);
    const parts = same.length > 0 ? same : await this.findEdited(stored);
    await this.keepAnchor(parts);
    const outcome = same.length > 0 ? "untouched" : parts.length > 0 ? "changed" : "gone";
    return { outcome, elementIds: parts.map(idOf) };
  }

  private async keepAnchor(parts: Part[]): Promise<void> {
    const key = parts.map(idOf).join();
    const anchor = this.anchors.get(key) ?? (await this.makeAnchor(parts));
    // The map's order is that of use, so the oldest goes first.
    this.anchors.delete(key);
    if (anchor) this.anchors.set(key, anchor);
    const [oldest = ""] = this.anchors.keys();
    if (this.anchors.size > maxKept) this.anchors.delete(oldest);
  }

  private async makeAnchor(parts: Part[]): Promise<PdfAnchor | undefined> {
    const region = parts.find(isRegion);
    if (region) return { version: 1, region: await anchorRegion(this.pdf, region) };
    const passage = await anchorPassages(this.pdf, parts.filter(isPassage));
    return passage && { version: 1, passage };
  }
}
