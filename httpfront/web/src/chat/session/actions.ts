import { api } from "../../api/routes";
import type { Message, Moved, Part, Session } from "../../api/wire";
import { navigate } from "../../state/address";
import { type TextWithFiles, withoutFileLines } from "../../state/attached-files";
import { blank, cancelWaitingSends, type Draft, isBlank, loadComposerState, restoreToDraft } from "../../state/drafts";
import { instance } from "../../state/instance";
import { report } from "../../state/notices";
import { useShown } from "../../state/shown";
import { markRead } from "../../state/unread";
import { receiptsOf, reselect } from "../../workbench";
import { focusComposer } from "../composer/focus";
import { typedText } from "../transcript/stored-prompt";

/** The folder of the session on screen, or else the sidecar's own. */
export function currentDirectory(): string {
  return useShown.getState()?.info.value?.project ?? instance.value?.cwd ?? "";
}

/** The new session that is on its way in each folder, which a second click waits for too. */
const creating = new Map<string, Promise<string>>();

/** Shows an empty session in the folder: the one on screen, one that was left empty before, or else a new one. */
export async function createSession(directory = currentDirectory()): Promise<string> {
  const shown = useShown.getState()?.info.value;
  if (shown?.project === directory && isUntouched(shown)) {
    focusComposer();
    return shown.id;
  }
  const created = creating.get(directory) ?? showEmptySession(directory).finally(() => creating.delete(directory));
  creating.set(directory, created);
  return created;
}

async function showEmptySession(directory: string): Promise<string> {
  const offered = await api.createOrReuse(directory);
  const { id } = isUntouched(offered) ? offered : await api.create(directory);
  await showNewSession(id);
  return id;
}

/** The host may not have heard of the last keys yet. */
function isUntouched({ id, empty }: Session): boolean {
  const { draft, sending } = loadComposerState(id);
  return Boolean(empty) && isBlank(draft) && sending.length === 0;
}

export function togglePinned({ id, time }: Session): void {
  api.setTimes(id, { pinned: time.pinned ? 0 : Date.now() }).catch(report);
}

/** What the user archives counts as read. A failure would otherwise keep it among those that need them. */
export function toggleArchived({ id, time }: Session): void {
  api
    .setTimes(id, { archived: time.archived ? 0 : Date.now() })
    .then(markRead)
    .catch(report);
}

/** Settles once the page knows the session's folder, which whatever comes next, such as opening the panel, needs. */
export async function showNewSession(id: string): Promise<void> {
  navigate({ session: id });
  await useShown.getState()?.info.refresh();
}

/** Opens a copy of the session. With `from`, the copy ends before that prompt, which becomes its draft. */
export async function fork(sessionID: string, from?: Message): Promise<void> {
  const draft = from && (await draftOf(from));
  const { id } = await api.fork(sessionID, from?.info.id);
  if (draft) restoreToDraft(id, draft);
  await showNewSession(id);
  if (from) void reselect(from.info);
}

/** Takes the session back to before a prompt, which goes into the draft in place of the one reverted before. */
export async function revertConversation(to: Message, withFiles: boolean): Promise<Moved> {
  const [draft, earlier] = await Promise.all([draftOf(to), revertedDrafts()]);
  const moved = await api.revert(to.info.sessionID, to.info.id, withFiles);
  show(moved);
  restoreToDraft(to.info.sessionID, draft, earlier);
  void reselect(to.info);
  return moved;
}

/** Brings back the reverted turns, and takes their first prompt out of the draft unless it was edited. */
export async function unrevertConversation(sessionID: string): Promise<Moved> {
  const earlier = await revertedDrafts();
  const moved = await api.unrevert(sessionID);
  show(moved);
  restoreToDraft(sessionID, blank, earlier);
  return moved;
}

/** What a revert of the session on screen has put in its draft: one prompt, or none. */
function revertedDrafts(): Promise<Draft[]> {
  const shown = useShown.getState();
  const reverted = shown?.info.value?.revert?.messageID;
  const messages = shown?.transcript.messages.value?.list ?? [];
  return Promise.all(messages.filter(({ info }) => info.id === reverted).map(draftOf));
}

export async function deleteSession(sessionID: string): Promise<void> {
  await api.delete(sessionID);
  if (useShown.getState()?.id === sessionID) navigate({}, "replaceState");
}

const stopping = new Set<string>();

/** The host returns queued prompts to the draft. A second request would be a Force stop, so a double press makes one. */
export async function stop(sessionID: string): Promise<void> {
  if (stopping.has(sessionID)) return;
  stopping.add(sessionID);
  cancelWaitingSends(sessionID);
  await api.stop(sessionID).finally(() => stopping.delete(sessionID));
}

function show(session: Session): void {
  useShown.getState()?.info.update((shown) => (shown.id === session.id ? session : shown));
}

/** What the user typed to get a prompt of the transcript. */
export const promptText = async (prompt: Message): Promise<string> => (await typedAndAttached(prompt)).text;

async function typedAndAttached({ info, parts }: Message, comments?: string[]): Promise<TextWithFiles> {
  const texts = await Promise.all(parts.filter((part) => part.type === "text").map(whole));
  return withoutFileLines(texts.map(({ text }) => typedText(text, info.selections, comments)).join("\n"));
}

async function draftOf(prompt: Message): Promise<Draft> {
  const images = await Promise.all(prompt.parts.filter((part) => part.type === "file").map(whole));
  const { sessionID, id, selections } = prompt.info;
  const receipts = selections?.some(({ note }) => note) ? await receiptsOf(sessionID, id) : [];
  const comments = receipts.map(({ comment }) => comment);
  return {
    ...(await typedAndAttached(prompt, comments)),
    images: images.flatMap(({ mime, url }) => (url ? { mime, url } : [])),
    notes: receipts.map(({ note }) => note),
  };
}

const whole = async <P extends Part>(part: P): Promise<P> => (part.deferred ? api.whole(part) : part);
