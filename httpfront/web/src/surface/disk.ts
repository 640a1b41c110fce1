import { ApiError } from "../api/http";
import { hasStatus, readFile, writeFile } from "../files/api";
import type { Project } from "../files/paths";

/** A file as the disk has it now. */
export interface Version {
  /** Undefined if it is not UTF-8. */
  text: string | undefined;
  revision: string;
}

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** What a document knows of its file: the version that its edits are based on. */
export class DiskFile {
  base: Version = { text: undefined, revision: "" };
  /** The texts of saves that got no answer. One of them may be on disk. */
  private unconfirmed: string[] = [];

  constructor(
    public project: Project,
    private readonly path: string,
  ) {}

  /** True if saving this text would change nothing. */
  holds(text: string): boolean {
    return text === this.base.text && this.unconfirmed.length === 0;
  }

  /** Gives the file if someone else has changed it. */
  async changes(limit?: number): Promise<Version | null> {
    const stored = await readFile(this.project, this.path, this.base.revision, limit);
    const version = stored && { text: decode(stored.bytes), revision: stored.revision };
    const ours = version?.text !== undefined && this.unconfirmed.includes(version.text);
    if (ours) this.base = version;
    this.unconfirmed = [];
    return ours ? null : version;
  }

  /** Throws a 409 if someone else has changed the file. */
  async save(text: string): Promise<void> {
    if (this.unconfirmed.length > 0) await this.changes().catch(unlessMissing);
    if (this.holds(text)) return;
    try {
      this.base = { text, revision: await writeFile(this.project, this.path, text, this.base.revision) };
    } catch (error) {
      const refused = error instanceof ApiError && error.status <= 500;
      if (!refused) this.unconfirmed.push(text);
      throw error;
    }
  }

  /** Makes the next save go over whatever is on disk now, or create the file again. */
  async rebase(): Promise<void> {
    this.forget();
    this.base = (await this.changes().catch(unlessMissing)) ?? this.base;
  }

  forget(): void {
    this.base = { text: undefined, revision: "" };
    this.unconfirmed = [];
  }

  get isUncertain(): boolean {
    return this.unconfirmed.length > 0;
  }
}

function decode(bytes: ArrayBuffer): string | undefined {
  try {
    return utf8.decode(bytes);
  } catch {
    return undefined;
  }
}

function unlessMissing(error: unknown): null {
  if (hasStatus(error, 404)) return null;
  throw error;
}
