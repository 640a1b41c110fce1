import { del, get, set } from "idb-keyval";
import { create } from "zustand";
import { report } from "./notices";

export interface Attachment {
  mime: string;
  filename?: string;
  /** A data: URL. */
  url: string;
}

export interface Draft {
  text: string;
  images: Attachment[];
  /** Set by a send, and dropped by any edit, so that only a true retry can count as a repeat. */
  messageID?: string;
}

interface Desk {
  draft: Draft;
  /** Sent, and not yet acknowledged. After a reload these are part of the draft again. */
  sending: Draft[];
}

/** The desk of the page that shows no session. */
export const noSession = "new";

const blank: Draft = { text: "", images: [] };
const clear: Desk = { draft: blank, sending: [] };
const useDesks = create<Record<string, Desk>>(() => ({}));
const storageKey = (session: string) => `easel.draft.${session}`;

export function useDesk(session: string): Desk {
  return useDesks((desks) => desks[session] ?? clear);
}

export function useLastSent(session: string): Draft | undefined {
  return useDesks((desks) => desks[session]?.sending.at(-1));
}

export function isBlank({ text, images }: Draft): boolean {
  return !text.trim() && images.length === 0;
}

/** Loads a session's stored draft, once. Its images follow shortly. */
export function openDesk(session: string): Desk {
  const known = useDesks.getState()[session];
  if (known) return known;
  const stored: Partial<Draft> = JSON.parse(localStorage.getItem(storageKey(session)) ?? "{}");
  const desk = { draft: { ...blank, ...stored }, sending: [] };
  useDesks.setState({ [session]: desk });
  get<Attachment[]>(storageKey(session)).then((images) => {
    if (images) change(session, ({ draft }) => ({ draft: { ...draft, images } }));
  }, report);
  return desk;
}

export function editDraft(session: string, edit: Partial<Draft>): void {
  change(session, ({ draft }) => ({ draft: { ...draft, ...edit, messageID: undefined } }));
}

/** Puts something in front of what the user has typed since. */
export function handBack(session: string, returned: Draft): void {
  change(session, ({ draft }) => ({ draft: join([returned, draft]) }));
}

/** Pi's queue holds only the text of a prompt, so the last few sent with images are remembered here. */
let illustrated: Draft[] = [];
const maxIllustrated = 8;

/** Hands back prompts that were queued and will not be sent, with the images that this tab sent in them. */
export function handBackQueued(session: string, texts: string[]): void {
  handBack(
    session,
    join(texts.map((text) => illustrated.findLast((sent) => sent.text === text) ?? { text, images: [] })),
  );
}

/** Empties the composer, and returns what it held. */
export function takeDraft(session: string): Draft {
  const { draft } = openDesk(session);
  change(session, () => ({ draft: blank }));
  return draft;
}

/** Empties the composer while `deliver` runs, and fills it again if that fails. */
export async function sendDraft(session: string, deliver: (draft: Required<Draft>) => Promise<void>): Promise<void> {
  const { draft } = openDesk(session);
  const sent = { ...draft, messageID: draft.messageID ?? crypto.randomUUID() };
  change(session, ({ sending }) => ({ draft: blank, sending: [...sending, sent] }));
  illustrated = illustrated.filter(({ text }) => text !== sent.text).slice(1 - maxIllustrated);
  if (sent.images.length > 0) illustrated.push({ text: sent.text, images: sent.images });
  try {
    await deliver(sent);
  } catch (error) {
    handBack(session, sent);
    throw error;
  } finally {
    change(session, ({ sending }) => ({ sending: sending.filter((other) => other !== sent) }));
  }
}

function change(session: string, edit: (desk: Desk) => Partial<Desk>): void {
  const before = openDesk(session);
  const after = { ...before, ...edit(before) };
  useDesks.setState({ [session]: after });
  store(storageKey(session), unsent(before), unsent(after));
}

// Text is stored at once, so that no reload can beat it. Images are too large for that storage.
function store(key: string, before: Draft, { images, ...rest }: Draft): void {
  if (images.length !== before.images.length) (images.length ? set(key, images) : del(key)).catch(report);
  try {
    if (rest.text || rest.messageID) localStorage.setItem(key, JSON.stringify(rest));
    else localStorage.removeItem(key);
  } catch (error) {
    report(error);
  }
}

function unsent({ sending, draft }: Desk): Draft {
  return join([...sending, draft]);
}

function join(drafts: Draft[]): Draft {
  const filled = drafts.filter((draft) => !isBlank(draft));
  return {
    text: filled.flatMap(({ text }) => text || []).join("\n\n"),
    images: filled.flatMap(({ images }) => images),
    messageID: filled.length === 1 ? filled[0]?.messageID : undefined,
  };
}
