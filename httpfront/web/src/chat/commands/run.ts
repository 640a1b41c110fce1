/** What the composer's commands do. It is loaded when the first is typed. */
import { api } from "../../api/routes";
import type { Message } from "../../api/wire";
import { editDraft, loadComposerState, restoreToDraft } from "../../state/drafts";
import { notify } from "../../state/notices";
import { copyText } from "../../ui/clipboard";
import { download } from "../../ui/download";
import { t } from "../../ui/i18n";
import { createSession, currentDirectory, fork, showNewSession } from "../session/actions";
import { askBranch, askRename } from "../session/dialogs";
import { openSettings } from "../settings/open";
import { useProviderSearch } from "../settings/pi/provider-search";
import { resume, setModel, setThinking } from "./choices";
import { type PageCommand, pageCommands, type TypedCommand, terminalCommands } from "./parse";
import { showSessionInfo } from "./SessionInfo";

interface Action {
  description: string;
  /** Without this, text after the name is refused, so that it is not lost. */
  takesText?: boolean;
  run(session: string, text: string): Promise<void> | void;
}

const actions: Record<PageCommand, Action> = {
  new: { description: t.session.new, takesText: true, run: startSession },
  model: { description: t.models.model, takesText: true, run: setModel },
  thinking: { description: t.models.thinking, takesText: true, run: setThinking },
  compact: { description: t.session.compact, takesText: true, run: api.compact },
  tree: { description: t.session.branches, run: askBranch },
  fork: { description: t.session.fork, run: (session) => fork(session) },
  clone: { description: t.session.fork, run: (session) => fork(session) },
  name: { description: t.session.rename, takesText: true, run: rename },
  resume: { description: t.commands.resume, takesText: true, run: resume },
  session: { description: t.sessionInfo.title, run: showSessionInfo },
  copy: { description: t.commands.copy, run: copyReply },
  export: { description: t.commands.export, takesText: true, run: exportSession },
  reload: { description: t.commands.reload, run: reload },
  login: { description: t.providers.connect, takesText: true, run: showProviders },
  logout: { description: t.providers.logOut, takesText: true, run: showProviders },
  trust: { description: t.trust.title, run: () => openSettings("trust") },
};

/** Pi's built-in commands, for the composer's list. */
export const descriptions = {
  page: pageCommands.map((name) => ({ name, description: actions[name].description })),
  terminal: terminalCommands.map((name) => ({ name, description: t.commands.inTerminal })),
};

export async function run(session: string, { name, argument }: TypedCommand): Promise<void> {
  if (name.startsWith("!")) {
    return api.shell(session, { command: argument, excludeFromContext: name === "!!", async: true });
  }
  const command = pageCommands.find((known) => known === name);
  if (!command) throw new Error(t.commands.terminalOnly(name));
  if (argument && !actions[command].takesText) throw new Error(t.commands.noArgument(name));
  await actions[command].run(session, argument);
}

/** The text, with the images and files that were attached to it, becomes the new session's draft. */
async function startSession(from: string, text: string): Promise<void> {
  if (!text) return void (await createSession());
  const { id } = await api.create(currentDirectory());
  const { images, files } = loadComposerState(from).draft;
  restoreToDraft(id, { text, images, files });
  editDraft(from, { images: [], files: [] });
  await showNewSession(id);
}

async function rename(session: string, title: string): Promise<void> {
  if (title) await api.rename(session, title);
  else askRename(await api.session(session));
}

function showProviders(_session: string, name: string): void {
  useProviderSearch.setState(name);
  openSettings("providers");
}

async function reload(session: string): Promise<void> {
  await api.reload(session);
  notify("info", t.commands.reloaded);
}

async function copyReply(session: string): Promise<void> {
  await copyText(lastReply(session));
  notify("info", t.commands.copied);
}

const textParts = ({ info, parts }: Message) =>
  info.role === "assistant" && !info.kind
    ? parts.flatMap((part) => (part.type === "text" && part.text.trim() ? part : []))
    : [];

async function lastReply(session: string, before?: string): Promise<string> {
  const { messages, hasOlder } = await api.page(session, 30, { before });
  const parts = messages.map(textParts).findLast(({ length }) => length > 0);
  if (!parts && !hasOlder) throw new Error(t.commands.noReply);
  if (!parts) return lastReply(session, messages[0]?.info.id);
  const whole = await Promise.all(parts.map(async (part) => (part.deferred ? api.whole(part) : part)));
  return whole.map(({ text }) => text).join("\n\n");
}

/** The browser chooses the folder, so only the last part of a path is used. */
async function exportSession(session: string, path: string): Promise<void> {
  const name = path.replace(/^["']|["']$/g, "").replace(/^.*[/\\]/s, "") || `pi-session-${session}`;
  const format = /\.jsonl$/i.test(name) ? "jsonl" : "html";
  download(/\.(jsonl|html?)$/i.test(name) ? name : `${name}.html`, await api.export(session, format));
}
