/** What the composer's commands do. It is loaded when the first is typed. */
import { api } from "../../api/routes";
import type { Message } from "../../api/wire";
import { editDraft, loadComposerState, restoreToDraft } from "../../state/drafts";
import { notify } from "../../state/notices";
import { copyText } from "../../ui/clipboard";
import { words } from "../../ui/i18n";
import { type PageCommand, pageCommands, type TypedCommand, terminalCommands } from "../composer/commands";
import { modelWords } from "../composer/models";
import { currentDirectory, fork, showNewSession } from "../session/actions";
import { askBranch, askRename, sessionWords } from "../session/dialogs";
import { choiceWords, resume, setModel, setThinking } from "./choices";
import { infoWords, showSessionInfo } from "./SessionInfo";

const t = words({
  en: {
    copy: "Copy the last reply",
    copied: "Copied the last reply.",
    noReply: "There is no reply yet.",
    export: "Download as HTML, or as NAME.jsonl",
    reload: "Reload extensions, skills, templates and context files",
    reloaded: "Pi has reloaded its extensions, skills, templates and context files.",
    inTerminal: "Only in Pi's terminal",
    terminalOnly: (name: string) => `/${name} belongs in Pi's terminal. Nothing was sent.`,
    noArgument: (name: string) => `/${name} takes no text after it. Nothing was sent.`,
  },
  zh: {
    copy: "复制上一条回复",
    copied: "已复制上一条回复。",
    noReply: "还没有回复。",
    export: "下载为 HTML 或 名称.jsonl",
    reload: "重新加载扩展、技能、模板和上下文文件",
    reloaded: "Pi 已重新加载扩展、技能、模板和上下文文件。",
    inTerminal: "仅限 Pi 的终端",
    terminalOnly: (name: string) => `/${name} 只能在 Pi 的终端中使用。未发送任何内容。`,
    noArgument: (name: string) => `/${name} 后面不能带文字。未发送任何内容。`,
  },
  pt: {
    copy: "Copiar a última resposta",
    copied: "A última resposta foi copiada.",
    noReply: "Ainda não há resposta.",
    export: "Baixar como HTML, ou como NOME.jsonl",
    reload: "Recarregar extensões, skills, templates e arquivos de contexto",
    reloaded: "O Pi recarregou extensões, skills, templates e arquivos de contexto.",
    inTerminal: "Só no terminal do Pi",
    terminalOnly: (name: string) => `/${name} só funciona no terminal do Pi. Nada foi enviado.`,
    noArgument: (name: string) => `/${name} não aceita texto depois. Nada foi enviado.`,
  },
});

interface Action {
  description: string;
  /** Without this, text after the name is refused, so that it is not lost. */
  takesText?: boolean;
  run(session: string, text: string): Promise<void> | void;
}

const actions: Record<PageCommand, Action> = {
  new: { description: sessionWords.untitled, takesText: true, run: startSession },
  model: { description: modelWords.model, takesText: true, run: setModel },
  thinking: { description: modelWords.thinking, takesText: true, run: setThinking },
  compact: { description: sessionWords.compact, takesText: true, run: api.compact },
  tree: { description: sessionWords.branches, run: askBranch },
  fork: { description: sessionWords.fork, run: (session) => fork(session) },
  clone: { description: sessionWords.fork, run: (session) => fork(session) },
  name: { description: sessionWords.rename, takesText: true, run: rename },
  resume: { description: choiceWords.resume, takesText: true, run: resume },
  session: { description: infoWords.title, run: showSessionInfo },
  copy: { description: t.copy, run: copyReply },
  export: { description: t.export, takesText: true, run: download },
  reload: { description: t.reload, run: reload },
};

/** Pi's built-in commands, for the composer's list. */
export const descriptions = {
  page: pageCommands.map((name) => ({ name, description: actions[name].description })),
  terminal: terminalCommands.map((name) => ({ name, description: t.inTerminal })),
};

export async function run(session: string, { name, argument }: TypedCommand): Promise<void> {
  if (name.startsWith("!")) {
    return api.shell(session, { command: argument, excludeFromContext: name === "!!", async: true });
  }
  const command = pageCommands.find((known) => known === name);
  if (!command) throw new Error(t.terminalOnly(name));
  if (argument && !actions[command].takesText) throw new Error(t.noArgument(name));
  await actions[command].run(session, argument);
}

/** The text, with the images that were attached to it, becomes the new session's draft. */
async function startSession(from: string, text: string): Promise<void> {
  const { id } = await api.create(currentDirectory());
  if (text) {
    restoreToDraft(id, { text, images: loadComposerState(from).draft.images });
    editDraft(from, { images: [] });
  }
  await showNewSession(id);
}

async function rename(session: string, title: string): Promise<void> {
  if (title) await api.rename(session, title);
  else askRename(await api.session(session));
}

async function reload(session: string): Promise<void> {
  await api.reload(session);
  notify("info", t.reloaded);
}

async function copyReply(session: string): Promise<void> {
  await copyText(lastReply(session));
  notify("info", t.copied);
}

const textParts = ({ info, parts }: Message) =>
  info.role === "assistant" && !info.kind
    ? parts.flatMap((part) => (part.type === "text" && part.text.trim() ? part : []))
    : [];

async function lastReply(session: string, before?: string): Promise<string> {
  const { messages, hasOlder } = await api.page(session, 30, { before });
  const parts = messages.map(textParts).findLast(({ length }) => length > 0);
  if (!parts && !hasOlder) throw new Error(t.noReply);
  if (!parts) return lastReply(session, messages[0]?.info.id);
  const whole = await Promise.all(parts.map(async (part) => (part.deferred ? api.whole(part) : part)));
  return whole.map(({ text }) => text).join("\n\n");
}

/** The browser chooses the folder, so only the last part of a path is used. */
async function download(session: string, path: string): Promise<void> {
  const name = path.replace(/^["']|["']$/g, "").replace(/^.*[/\\]/s, "") || `pi-session-${session}`;
  const format = /\.jsonl$/i.test(name) ? "jsonl" : "html";
  const link = document.createElement("a");
  link.download = /\.(jsonl|html?)$/i.test(name) ? name : `${name}.html`;
  link.href = URL.createObjectURL(await api.export(session, format));
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // the browser may first ask where to save it
}
