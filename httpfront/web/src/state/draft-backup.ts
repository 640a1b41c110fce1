import { del, get, set } from "idb-keyval";
import { thisTab, whenGone } from "../api/shared/tabs";
import { type Attachment, blank, type Draft, sameImages } from "./draft-merge";
import { sameNotes } from "./draft-notes";

/** Edits that the host does not have yet, with all that is needed to merge them into the host's draft later. */
export interface Unsaved {
  /** The host's draft that was edited. */
  base: Draft;
  draft: Draft;
  /** The text of a save that has had no answer, and so may be what the host holds in place of `base`. */
  saving?: string;
}

/** Unsaved edits that no open tab owns. `read` finds none if another tab has taken them first. */
export interface Abandoned {
  read(): Promise<Unsaved | undefined>;
  discard(): Promise<void>;
}

/** Text goes to localStorage, which is synchronous, so a reload cannot lose it. */
interface StoredText {
  base: string;
  draft: string;
  saving?: string;
  /** Only if they were edited. */
  notes?: { base: Draft["notes"]; draft: Draft["notes"] };
}

/** Images are too large for localStorage. They go to IndexedDB under the same key, and only if they were edited. */
interface StoredImages {
  base: Attachment[];
  draft: Attachment[];
}

/** The key ends with the tab, so that no tab overwrites another's edits. The number is the format's version. */
const keyPrefix = (session: string) => `easel.unsaved.1.${session}.`;

/** Before drafts moved to the host, this key held `{text}` in localStorage and the images in IndexedDB. */
const olderKey = (session: string) => `easel.draft.${session}`;

/** Keeps one tab's unsaved edits of one draft in the browser's storage. */
export class DraftBackup {
  private readonly key: string;
  private images?: StoredImages;

  constructor(private readonly session: string) {
    this.key = keyPrefix(session) + thisTab;
  }

  /** Rejects if the browser's storage is full. */
  async write(unsaved: Unsaved | undefined): Promise<void> {
    if (!unsaved) {
      localStorage.removeItem(this.key);
      return this.writeImages(undefined);
    }
    const { base, draft, saving } = unsaved;
    const notes = sameNotes(base.notes, draft.notes) ? undefined : { base: base.notes, draft: draft.notes };
    localStorage.setItem(
      this.key,
      JSON.stringify({ base: base.text, draft: draft.text, saving, notes } satisfies StoredText),
    );
    return this.writeImages(
      sameImages(base.images, draft.images) ? undefined : { base: base.images, draft: draft.images },
    );
  }

  /** Offers the edits that other tabs have left, each once its tab is closed or reloaded. */
  findAbandoned(take: (edits: Abandoned) => void): void {
    const prefix = keyPrefix(this.session);
    const offer = (key: string, reader: typeof read) => take({ read: () => reader(key), discard: () => discard(key) });
    offer(olderKey(this.session), readOlder);
    for (const key of Object.keys(localStorage)) {
      if (!key.startsWith(prefix) || key === this.key) continue;
      // Without Web Locks a live tab looks like a closed one. Edits that both then save are merged into one.
      if (navigator.locks) whenGone(key.slice(prefix.length), () => offer(key, read));
      else offer(key, read);
    }
  }

  private async writeImages(images: StoredImages | undefined): Promise<void> {
    const known = this.images;
    if (known && images && sameImages(known.base, images.base) && sameImages(known.draft, images.draft)) return;
    this.images = images;
    if (images) await set(this.key, images);
    else if (known) await del(this.key);
  }
}

async function read(key: string): Promise<Unsaved | undefined> {
  const images = await get<StoredImages>(key);
  const text: StoredText | null = JSON.parse(localStorage.getItem(key) ?? "null");
  if (!text) return undefined;
  return {
    base: { text: text.base, images: images?.base ?? [], notes: text.notes?.base },
    draft: { text: text.draft, images: images?.draft ?? [], notes: text.notes?.draft },
    saving: text.saving,
  };
}

async function readOlder(key: string): Promise<Unsaved | undefined> {
  const images = (await get<Attachment[]>(key)) ?? [];
  const { text = "" }: { text?: string } = JSON.parse(localStorage.getItem(key) ?? "{}");
  return text || images.length > 0 ? { base: blank, draft: { text, images } } : undefined;
}

function discard(key: string): Promise<void> {
  localStorage.removeItem(key);
  return del(key);
}
