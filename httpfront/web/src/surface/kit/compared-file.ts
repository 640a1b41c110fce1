/** A changed file as its own surface compares it. Changes and the receipts of notes both show that. */

import type { FileParts, FileVersions } from "../../api/wire";
import { t } from "../../ui/i18n";
import type { Comparison, SurfaceBridge, SurfaceSource } from "../contract";

/** Where the versions of a file are stored. */
export interface VersionsAt extends FileVersions {
  session: string;
  /** The query that names the changes which it is among. */
  scope: Record<string, string>;
  /** Its path before, if that was another. */
  from?: string;
}

export const comparisonOf = (source: SurfaceSource | undefined, path: string) =>
  source?.compare ? (source.showsComparison?.(path) ?? "first") : "never";

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export class ComparedFile {
  constructor(
    private readonly request: SurfaceBridge["request"],
    readonly source: SurfaceSource,
    readonly at: VersionsAt,
  ) {}

  /** `current` takes the place of the second version. */
  async compare(current?: string | Blob): Promise<Comparison> {
    const { file, from = file } = this.at;
    const sides = [this.version(from, this.at.before), current ?? this.version(file, this.at.after)];
    const [before, after] = await Promise.all(sides);
    const text = (side: string | Blob | undefined) => (typeof side === "string" ? side : undefined);
    const bytes = (side: string | Blob | undefined) => (side instanceof Blob ? side : undefined);
    const comparison = await this.source.compare?.({
      path: file,
      before: text(before),
      after: text(after),
      ...(this.source.content === "bytes" && { bytes: { before: bytes(before), after: bytes(after) } }),
    });
    if (!comparison) throw new Error(t.compare.impossible);
    return comparison;
  }

  /** What the host needs to undo some differences, or with `after` to make them again. */
  async restoring(comparison: Comparison, ids: string[], side: "before" | "after"): Promise<FileParts> {
    const { session, file, before = "", after = "" } = this.at;
    const embedding = this.source.embedding?.(file);
    const query = new URLSearchParams({ path: file, decode: String(!embedding) });
    const response = await this.request(`/api/easel/session/${session}/document?${query}`);
    const stored = await response.blob();
    const text = await comparison.restore?.(ids, side, await this.textOf(await stored.arrayBuffer()));
    if (text === undefined) throw new Error(t.compare.impossible);
    const content = await base64Of((await embedding?.embed(text, stored)) ?? new Blob([text]));
    const [base, encoding] = ["X-Revision", "X-Encoding"].map((name) => response.headers.get(name) ?? "");
    return { file, before, after, ids, rewrite: { base: base ?? "", content, encoding } };
  }

  private async version(file: string, revision: string | undefined): Promise<string | Blob | undefined> {
    if (!revision) return undefined;
    const asBytes = this.source.content === "bytes";
    const decode = asBytes || this.source.embedding?.(file) ? "" : file;
    const query = new URLSearchParams({ ...this.at.scope, file, decode });
    const response = await this.request(`/api/easel/session/${this.at.session}/changes/${revision}?${query}`);
    return asBytes ? response.blob() : this.textOf(await response.arrayBuffer());
  }

  private async textOf(bytes: ArrayBuffer): Promise<string> {
    const embedding = this.source.embedding?.(this.at.file);
    const read = async () => (embedding ? embedding.extract(new Blob([bytes])) : utf8.decode(bytes));
    const text = await read().catch(() => undefined);
    if (text === undefined) throw new Error(t.compare.impossible);
    return text;
  }
}

async function base64Of(content: Blob): Promise<string> {
  const reader = new FileReader();
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }).readAsDataURL(content));
  return String(reader.result).replace(/^[^,]*,?/, "");
}
