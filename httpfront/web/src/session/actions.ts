import type { Message, Session } from "../api/chat";
import { api } from "../api/routes";
import { navigate } from "../state/address";
import { type Draft, handBack, handBackQueued } from "../state/drafts";
import { instance } from "../state/instance";
import { useShown } from "../state/shown";
import { typedText } from "../transcript/stored-prompt";

/** The folder of the session on screen, or else the sidecar's own. */
export function currentDirectory(): string {
  return useShown.getState()?.info.value?.directory ?? instance.value?.cwd ?? "";
}

export async function createSession(directory = currentDirectory()): Promise<string> {
  const { id } = await api.create(directory);
  navigate({ session: id });
  // Whatever comes next, such as opening the panel, needs to know the session's folder.
  await useShown.getState()?.info.refresh();
  return id;
}

/** Opens a copy of the session; up to a message of the user's, if given, which becomes the copy's draft. */
export async function fork(sessionID: string, from?: Message): Promise<void> {
  const draft = from && (await draftOf(from));
  const { id } = await api.fork(sessionID, from?.info.id);
  if (draft) handBack(id, draft);
  navigate({ session: id });
}

/** Takes the session back to before a message of the user's, which becomes the draft. */
export async function revert(to: Message): Promise<void> {
  const draft = await draftOf(to);
  show(await api.revert(to.info.sessionID, to.info.id));
  handBack(to.info.sessionID, draft);
}

export async function unrevert(sessionID: string): Promise<void> {
  show(await api.unrevert(sessionID));
}

export async function deleteSession(sessionID: string): Promise<void> {
  await api.delete(sessionID);
  if (useShown.getState()?.id === sessionID) navigate({}, "replaceState");
}

export async function stop(sessionID: string): Promise<void> {
  const { queued } = await api.stop(sessionID);
  handBackQueued(sessionID, queued);
}

function show(session: Session): void {
  useShown.getState()?.info.update((shown) => (shown.id === session.id ? session : shown));
}

async function draftOf({ info, parts }: Message): Promise<Draft> {
  const whole = await Promise.all(parts.map((part) => (part.deferred ? api.whole(part) : part)));
  return {
    text: whole.flatMap((part) => (part.type === "text" ? typedText(part.text, info.selections) : [])).join("\n"),
    images: whole.flatMap((part) => (part.type === "file" && part.url ? { mime: part.mime, url: part.url } : [])),
  };
}
