import { createStore } from "zustand";
import { ApiError, isRefusal } from "../api/fetch";
import { randomId } from "../api/shared/tabs";
import { t } from "../ui/i18n";
import { filesWithout } from "./attached-files";
import { type Abandoned, DraftBackup, type Unsaved } from "./draft-backup";
import { blank, type Draft, isBlank, join, merge, sameDraft, sameImage } from "./draft-merge";
import { notesById, sameNotes } from "./draft-notes";
import { emptyOnHost, fetchDraft, type HostDraft, saveDraft } from "./draft-wire";
import { report } from "./notices";

export interface ComposerState {
  draft: Draft;
  /** Sent, and not yet acknowledged. After a reload, those that the host did not get are part of the draft again. */
  sending: Outgoing[];
  /** Why the host does not have the draft's latest edits. */
  saveError?: unknown;
}

export interface Outgoing extends Draft {
  messageID: string;
}

/** A prompt that is the host's draft at this revision. */
export interface Staged extends Outgoing {
  revision: number;
}

/** Posts a prompt. It is called at once, and `staged` settles when it is the prompt's turn. */
export type Deliver = (staged: Promise<Staged>) => Promise<void>;

/** The key of the draft that is typed while the page shows no session. Only the browser stores it. */
export const noSession = "new";

const saveDelayMs = 150;
/** How often one save starts again because another tab saved first. */
const maxConflicts = 5;

/**
 * One session's draft in this tab, kept in step with the host's. An edit shows at once, and is backed up in the browser
 * until the host has it. Whatever happens to the host's draft, be it another tab's typing, a prompt handed back or a
 * send whose answer was lost, arrives in one way: as an edit of `base`, which is merged into the composer.
 */
export class SyncedDraft {
  readonly store = createStore<ComposerState>(() => ({ draft: blank, sending: [] }));
  private readonly backup: DraftBackup;
  /** The host's draft as last seen. */
  private base = emptyOnHost;
  /** Whether the host's draft must be fetched before it is written. */
  private outdated = true;
  /** The text of a save that has had no answer. */
  private saving?: string;
  /** The id of the latest prompt that has had its turn to be posted. */
  private posted?: string;
  /** A send that has had no answer. The same draft is sent again under its id. */
  private unanswered?: Staged;
  /** Edits of closed tabs that are still to be merged. */
  private readonly abandoned: Abandoned[] = [];
  /** Requests about the draft are made one at a time, in order. */
  private lastTask: Promise<unknown> = Promise.resolve();
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly session: string) {
    this.backup = new DraftBackup(session);
    this.backup.findAbandoned((edits) => {
      this.abandoned.push(edits);
      void this.sync();
    });
    void this.sync();
  }

  get state(): ComposerState {
    return this.store.getState();
  }

  edit(next: (draft: Draft) => Draft): void {
    this.update({ draft: next(this.state.draft) });
    this.timer ??= setTimeout(() => this.sync(), saveDelayMs);
  }

  /** Fetches the host's draft, unless it is known to be at `revision`, and saves what the host lacks. */
  refresh(revision?: number): Promise<void> {
    return this.sync(() => {
      if (revision !== this.base.revision) this.outdated = true;
    });
  }

  /**
   * Empties the composer while `deliver` runs, and fills it again if that fails. The prompts that were
   * waiting behind it then return too, since they may make no sense without it.
   */
  send(deliver: Deliver): Promise<void> {
    const { draft, sending } = this.state;
    const id = randomId();
    this.update({ draft: blank, sending: [...sending, { ...draft, messageID: id }] });

    const staged = this.enqueue(() => this.stage(id));
    const outcome = Promise.allSettled([deliver(staged), staged]);
    const sent = this.enqueue(async () => {
      const [delivery, stage] = await outcome;
      const [prompt, ...later] = this.state.sending;
      if (prompt?.messageID !== id) return; // it has gone back to the draft while it waited
      if (delivery.status === "fulfilled") {
        this.base = emptyOnHost;
        this.saving = undefined;
        return this.update({ sending: later });
      }
      // If the host took the prompt after all, its draft is empty now, and the merge takes the text out again.
      this.outdated = true;
      if (stage.status === "fulfilled" && !isRefusal(delivery.reason)) this.unanswered = stage.value;
      this.update({ sending: [], draft: join([prompt, ...later, this.state.draft]) });
      throw delivery.reason;
    });
    void this.sync();
    return sent;
  }

  /** Returns to the draft the prompts that have not been posted yet. */
  cancelWaiting(): void {
    const { draft, sending } = this.state;
    const waiting = sending.filter(({ messageID }) => messageID !== this.posted);
    if (waiting.length === 0) return;
    this.update({ sending: sending.slice(0, -waiting.length), draft: join([...waiting, draft]) });
  }

  /** Makes a prompt the host's draft, so that the host can send it and empty the draft in one step. */
  private async stage(id: string): Promise<Staged> {
    const next = () => this.state.sending.find((prompt) => prompt.messageID === id && !isBlank(prompt));
    // It is saved even if it seems to be there already, which finds an edit whose event is still on its way.
    await this.exchange(next).catch((error: unknown) => {
      if (!(error instanceof ApiError && error.status === 500)) throw error;
      // Notes reach the host only through its draft.
      if (!sameNotes(next()?.notes, this.base.notes)) throw error;
      // A host that cannot write drafts still takes prompts, and makes a refused one its draft.
      this.saving = next()?.text;
    });
    const prompt = next();
    if (!prompt) throw new Error(t.queue.gone);
    const { messageID } = this.unanswered && sameDraft(this.unanswered, prompt) ? this.unanswered : prompt;
    this.unanswered = undefined;
    this.posted = id;
    return { ...prompt, messageID, revision: this.base.revision };
  }

  private sync(prepare?: () => void): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.enqueue(async () => {
      prepare?.();
      try {
        await this.exchange(() => {
          const { draft, sending } = this.state;
          // A prompt that waits for its turn stays in the host's draft until then.
          return this.session === noSession || sending.length > 0 || sameDraft(draft, this.base) ? undefined : draft;
        });
        this.update({ saveError: undefined });
      } catch (error) {
        this.update({ saveError: this.unsaved() && error });
      }
    });
  }

  /** Merges the host's edits into the composer, and then makes what `wanted` returns, if anything, the host's draft. */
  private async exchange(wanted: () => Draft | undefined): Promise<void> {
    for (let conflicts = 0; ; conflicts++) {
      const found = this.abandoned.length;
      if (this.outdated || found > 0) {
        this.receive(this.session === noSession ? emptyOnHost : await fetchDraft(this.session, this.base));
      }
      for (const edits of this.abandoned.splice(0, found)) await this.recover(edits).catch(report);
      const draft = wanted();
      if (!draft) return;
      try {
        return await this.save(draft);
      } catch (error) {
        this.outdated = true;
        if (isRefusal(error)) this.saving = undefined;
        if (!(error instanceof ApiError && error.status === 409) || conflicts === maxConflicts) throw error;
      }
    }
  }

  private receive(theirs: HostDraft): void {
    const base = lastSaved(this.base, this.saving, theirs);
    const { draft, sending } = this.state;
    // What has left the host's draft has been sent, so a prompt that was made from it must not send it again.
    const left = !holds(theirs, base) && !holds(draft, base);
    const made = left ? sending.find((prompt) => holds(prompt, base)) : undefined;
    if (theirs.revision !== this.unanswered?.revision) this.unanswered = undefined;
    this.base = theirs;
    this.saving = undefined;
    this.outdated = false;
    this.update({
      draft: merge(base, draft, theirs),
      sending: sending.map((prompt) => (prompt === made ? { ...prompt, ...merge(base, prompt, blank) } : prompt)),
    });
  }

  private async save(draft: Draft): Promise<void> {
    this.saving = draft.text;
    this.update({});
    this.base = await saveDraft(this.session, this.base, draft);
    this.saving = undefined;
    this.update({});
  }

  /** Continues where a closed tab left off. Its edits are deleted only once this tab has backed them up. */
  private async recover({ read, discard }: Abandoned): Promise<void> {
    const left = await read(this.base);
    if (!left) return;
    const recovered = merge(lastSaved(left.base, left.saving, this.base), left.draft, this.base);
    this.store.setState({ draft: merge(this.base, this.state.draft, recovered) });
    await this.backup.write(this.unsaved());
    await discard();
  }

  private update(fields: Partial<ComposerState>): void {
    this.store.setState(fields);
    // The backup matters only until the host has the edits, and a failure to save them there is shown.
    this.backup.write(this.unsaved()).catch(() => {});
  }

  private unsaved(): Unsaved | undefined {
    const { base, saving, state } = this;
    const draft = state.sending.length > 0 ? join([...state.sending, state.draft]) : state.draft;
    return saving === undefined && sameDraft(base, draft) ? undefined : { base, draft, saving };
  }

  private enqueue<T>(task: () => Promise<T>): Promise<T> {
    const result = this.lastTask.then(task);
    this.lastTask = result.catch(() => {});
    return result;
  }
}

/** Tells from the host's text whether a save that had no answer arrived, and so which draft the host's comes from. */
function lastSaved(base: Draft, saving: string | undefined, theirs: Draft): Draft {
  if (saving === undefined || !theirs.text.includes(saving)) return base;
  return theirs.text.includes(base.text) && base.text.length > saving.length ? base : { ...base, text: saving };
}

function holds(whole: Draft, part: Draft): boolean {
  if (part.text) return whole.text.includes(part.text);
  const notes = notesById(whole.notes);
  return (
    part.images.every((a) => whole.images.some((b) => sameImage(a, b))) &&
    filesWithout(part.files, whole.files).length === 0 &&
    (part.notes ?? []).every(({ id }) => notes.has(id))
  );
}
