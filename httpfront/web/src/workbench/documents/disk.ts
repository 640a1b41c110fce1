import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { ApiError } from "../../api/http";
import type { Embedding } from "../../surface/contract";
import { type Authorship, readFile, type StoredFile, unlessMissing, writeFile } from "../files/api";
import type { Project } from "../files/paths";
import type { Backup } from "./backup";

/** A file as the disk has it now. */
export interface Version {
  /** Undefined if it is not UTF-8, and its encoding is not known. */
  text: string | undefined;
  revision: string;
  /** Unless it is UTF-8. */
  encoding?: string;
  /** The file, with its media type, if that is not just `text`. */
  bytes?: Blob;
}

const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** What a document knows of its file: the version that its edits are based on. */
export class DiskFile {
  base: Version = { text: undefined, revision: "" };
  /** The texts of saves that got no answer. One of them may be on disk. */
  private unconfirmed: string[] = [];
  /** The text of the save that is under way. */
  private saving: string | undefined;
  /** Digests of what the page before this one may have saved. Such a save can still arrive after the first read. */
  private sentEarlier: string[] = [];

  constructor(
    public project: Project,
    private readonly path: string,
    private readonly asText = true,
    private readonly embedding?: Embedding,
  ) {}

  /** True if saving this text would change nothing. */
  holds(text: string): boolean {
    return text === this.base.text && this.unconfirmed.length === 0;
  }

  /** Gives the file if someone else has changed it. */
  async readIfNewer(limit?: number): Promise<Version | null> {
    const stored = await readFile(this.project, this.path, this.base.revision, limit, this.asText && !this.embedding);
    const version = stored && (await this.versionOf(stored));
    const ours = version?.text !== undefined && this.wasSent(version.text);
    if (ours) this.base = version;
    else if (version) this.sentEarlier = [];
    this.unconfirmed = [];
    return ours ? null : version;
  }

  /** Throws a 409 if someone else has changed the file. */
  async save(text: string, by: Authorship = {}): Promise<void> {
    if (this.unconfirmed.length > 0) await this.readIfNewer().catch(unlessMissing);
    if (this.holds(text)) return;
    const { revision, encoding } = this.base;
    const bytes = await this.embedding?.embed(text, this.base.bytes);
    try {
      this.saving = text;
      const saved = await writeFile(this.project, this.path, bytes ?? text, revision, { ...by, encoding });
      this.base = { text, bytes, encoding, revision: saved };
      this.sentEarlier = [];
    } catch (error) {
      const refused = error instanceof ApiError && error.status <= 500;
      if (!refused) this.unconfirmed.push(text);
      throw error;
    } finally {
      this.saving = undefined;
    }
  }

  /** What the next page needs in order to go on with this unsaved text. */
  backupOf(text: string): Backup {
    const { revision, encoding } = this.base;
    const unanswered = this.saving === undefined ? this.unconfirmed : [...this.unconfirmed, this.saving];
    return { text, revision, encoding, sent: [...this.sentEarlier, ...unanswered.map(digest)] };
  }

  /** A file that holds the backup's text, or one that its page was saving, has been changed by nobody else. */
  resumeFrom({ text, revision, encoding, sent = [] }: Backup): void {
    this.base = { text: undefined, revision, encoding };
    this.sentEarlier = [...sent, digest(text)];
  }

  /** Makes the next save go over whatever is on disk now, or create the file again. */
  async rebase(): Promise<void> {
    this.forget();
    this.base = (await this.readIfNewer().catch(unlessMissing)) ?? this.base;
  }

  forget(): void {
    this.base = { text: undefined, revision: "", encoding: this.base.encoding };
    this.sentEarlier = [];
    this.unconfirmed = [];
  }

  get isUncertain(): boolean {
    return this.unconfirmed.length > 0;
  }

  private wasSent(text: string): boolean {
    return this.unconfirmed.includes(text) || (this.sentEarlier.length > 0 && this.sentEarlier.includes(digest(text)));
  }

  private async versionOf({ bytes, revision, mediaType, encoding }: StoredFile): Promise<Version> {
    if (this.embedding) {
      const file = new Blob([bytes], { type: mediaType });
      return { text: await this.embedding.extract(file), revision, bytes: file };
    }
    const text = this.asText ? decode(bytes) : undefined;
    return { text, revision, encoding, bytes: text === undefined ? new Blob([bytes], { type: mediaType }) : undefined };
  }
}

const digest = (text: string) => bytesToHex(sha256(utf8ToBytes(text)));

function decode(bytes: ArrayBuffer): string | undefined {
  try {
    return utf8.decode(bytes);
  } catch {
    return undefined;
  }
}
