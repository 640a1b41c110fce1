import type { ChangedFile } from "../../api/wire";
import { type Hunk, hunkOf, isChanged, type Line, parseHunks } from "../../ui/diff/patch";

/** The unchanged lines before a hunk, or after the last. */
export interface Gap {
  /** Those that are shown, below the hunk before and above the hunk after. */
  top: Line[];
  bottom: Line[];
  /** How many are not. It is infinite after the last hunk, until the file has been loaded. */
  hidden: number;
}

/** Is the same for as long as both sides of a file are. */
export const versionsKey = ({ file, before, after }: ChangedFile): string =>
  [before?.revision, after?.revision, file].join();

/** As many as the sidecar puts on each side of a hunk. */
const contextLines = 3;

/** One file's diff, with as much context as the user has asked for. It never changes. */
export class FileDiff {
  private knownGaps?: Gap[];

  constructor(
    readonly info: ChangedFile,
    /** The patch is parsed when its lines are first shown, which those of a large table may never be. */
    private readonly parsed: { hunks?: Hunk[] } = {},
    /** The file after the change, once it has been loaded. */
    private readonly text?: string[],
    /** For each gap, how many lines are shown at each of its ends. */
    private readonly shown: ReadonlyMap<number, number> = new Map(),
  ) {}

  get hunks(): Hunk[] {
    this.parsed.hunks ??= parseHunks(this.info.patch);
    return this.parsed.hunks;
  }

  get gaps(): Gap[] {
    const { hunks } = this;
    this.knownGaps ??= hunks.length > 0 ? [...hunks.keys(), hunks.length].map((index) => this.gapAt(index)) : [];
    return this.knownGaps;
  }

  /** Whether the other has the same lines. */
  isSameAs(other: FileDiff | undefined): boolean {
    return this.parsed === other?.parsed;
  }

  get path(): string {
    return this.info.file;
  }

  get isLoaded(): boolean {
    return this.text !== undefined;
  }

  /** The lines on screen, in runs without a gap. */
  get runs(): Line[][] {
    const runs: Line[][][] = [[]];
    for (const [index, { top, bottom, hidden }] of this.gaps.entries()) {
      runs.at(-1)?.push(top);
      if (hidden > 0) runs.push([]);
      runs.at(-1)?.push(bottom, this.hunks[index]?.lines ?? []);
    }
    return runs.map((run) => run.flat()).filter((run) => run.length > 0);
  }

  /** Keeps the context that is shown, if the diff is the same. */
  updated(info: ChangedFile): FileDiff {
    const isSame = info.patch === this.info.patch && versionsKey(info) === versionsKey(this.info);
    return isSame ? new FileDiff(info, this.parsed, this.text, this.shown) : new FileDiff(info);
  }

  withText(text: string): FileDiff {
    return new FileDiff(this.info, this.parsed, text.replace(/\n$/, "").split("\n"), this.shown);
  }

  /** Shows more lines at each end of a gap. */
  expanded(gap: number, lines: number): FileDiff {
    return new FileDiff(
      this.info,
      this.parsed,
      this.text,
      new Map(this.shown).set(gap, (this.shown.get(gap) ?? 0) + lines),
    );
  }

  private gapAt(index: number): Gap {
    const [above, below] = [this.hunks[index - 1], this.hunks[index]];
    const start = above?.end ?? { old: 1, new: 1 };
    const reachesEnd = above && above.lines.length - 1 - above.lines.findLastIndex(isChanged) < contextLines;
    const end = below?.start.new ?? (reachesEnd ? start.new : (this.text?.length ?? Number.POSITIVE_INFINITY) + 1);
    const [size, wanted] = [Math.max(end - start.new, 0), this.shown.get(index) ?? 0];
    const top = above ? Math.min(wanted, size) : 0;
    const bottom = below ? Math.min(wanted, size - top) : 0;
    const linesFrom = (offset: number, count: number) => {
      const texts = this.text?.slice(start.new - 1 + offset, start.new - 1 + offset + count) ?? [];
      return hunkOf(
        texts.map((text) => ` ${text}`),
        { old: start.old + offset, new: start.new + offset },
      ).lines;
    };
    return { top: linesFrom(0, top), bottom: linesFrom(size - bottom, bottom), hidden: size - top - bottom };
  }
}
