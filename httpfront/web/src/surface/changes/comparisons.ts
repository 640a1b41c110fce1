import type { ChangedFile } from "../../api/wire";
import type { Comparison, Section, SurfaceBridge } from "../contract";
import { ComparedFile, comparisonOf } from "../kit/compared-file";
import { Store } from "../kit/store";
import { versionsKey } from "./file";
import type { ChangesRoutes } from "./routes";

/** A file in its own form. It has neither a comparison nor an error while it loads. */
export interface Compared {
  file: ComparedFile;
  comparison?: Comparison;
  sections?: Section[];
  error?: unknown;
}

interface State {
  /** By {@link versionsKey}. */
  compared: ReadonlyMap<string, Compared>;
  /** For each path that the user has switched, whether it is in its own form. */
  chosen: ReadonlyMap<string, boolean>;
}

/** Which of the changed files are shown in their own form, and what their surfaces have made of them. */
export class Comparisons extends Store<State> {
  private readonly loading = new Map<string, Promise<Compared>>();

  constructor(
    private readonly routes: ChangesRoutes,
    private readonly sourceOf: SurfaceBridge["sourceOf"],
  ) {
    super({ compared: new Map(), chosen: new Map() });
  }

  /** A file whose content is the same, or is not stored, has no comparison. */
  offer({ file, before, after }: ChangedFile): ReturnType<typeof comparisonOf> {
    const isStored = [before, after].every((side) => !side || (side.revision && side.mode !== "120000"));
    return isStored && before?.revision !== after?.revision ? comparisonOf(this.sourceOf(file), file) : "never";
  }

  isChosen(info: ChangedFile): boolean {
    const offer = this.offer(info);
    return offer !== "never" && (this.get().chosen.get(info.file) ?? offer === "first");
  }

  choose(path: string, ownForm: boolean): void {
    if (this.get().chosen.get(path) !== ownForm) this.set({ chosen: new Map(this.get().chosen).set(path, ownForm) });
  }

  of(info: ChangedFile): Compared | undefined {
    return this.get().compared.get(versionsKey(info));
  }

  /** It does not reject. */
  async load(info: ChangedFile): Promise<Compared | undefined> {
    const [key, source] = [versionsKey(info), this.sourceOf(info.file)];
    if (!source) return undefined;
    const { file, from, before, after } = info;
    const { scope, address, request } = this.routes;
    const at = { session: address.session, scope, file, from, before: before?.revision, after: after?.revision };
    const loading = this.loading.get(key) ?? this.compare(key, new ComparedFile(request, source, at));
    this.loading.set(key, loading);
    return loading;
  }

  /** Lets go of the versions that are no longer shown. */
  keepOnly(files: ChangedFile[]): void {
    const keys = new Set(files.map(versionsKey));
    const kept = [...this.get().compared].filter(([key]) => keys.has(key));
    for (const key of this.loading.keys()) if (!keys.has(key)) this.loading.delete(key);
    if (kept.length < this.get().compared.size) this.set({ compared: new Map(kept) });
  }

  private async compare(key: string, file: ComparedFile): Promise<Compared> {
    const compared = await file
      .compare()
      .then((comparison): Compared => ({ file, comparison, sections: comparison.sections() }))
      .catch((error: unknown) => ({ file, error }));
    this.set({ compared: new Map(this.get().compared).set(key, compared) });
    return compared;
  }
}
