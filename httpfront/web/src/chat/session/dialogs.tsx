import { api } from "../../api/routes";
import type { Session } from "../../api/wire";
import { expandHome } from "../../state/instance";
import { report } from "../../state/notices";
import { sessions } from "../../state/sessions";
import { markRead } from "../../state/unread";
import { openDialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { formatTime } from "../../ui/format";
import { words } from "../../ui/i18n";
import type { Option } from "../../ui/Options";
import { Picker } from "../../ui/Picker";
import { createSession, currentDirectory, deleteSession } from "./actions";
import { outline } from "./branches";
import { switchBranch } from "./revert";

export const sessionWords = words({
  en: {
    untitled: "New session",
    rename: "Rename",
    name: "Name",
    delete: "Delete",
    deleteNote: (title: string) => `“${title}” moves to easel/trash in Pi's folder, from where you can put it back.`,
    compact: "Compact",
    compactNote: "Pi replaces the older turns by a summary, to make room in the context. The transcript keeps them.",
    instructions: "What the summary should keep (optional)",
    inFolder: "New session in another folder",
    folder: "Project folder",
    create: "Create",
    branches: "Branches",
    branchesHint: "Choose where to continue. One of your prompts means just before it. No branch is lost.",
    noBranches: "This session has no turns yet.",
    fork: "Fork",
  },
  zh: {
    untitled: "新会话",
    rename: "重命名",
    name: "名称",
    delete: "删除",
    deleteNote: (title: string) => `“${title}”将移到 Pi 目录下的 easel/trash，可从那里恢复。`,
    compact: "压缩",
    compactNote: "Pi 会用摘要替换较早的对话，为上下文腾出空间。记录中仍会保留原文。",
    instructions: "摘要应保留的内容（可选）",
    inFolder: "在其他文件夹中新建会话",
    folder: "项目文件夹",
    create: "创建",
    branches: "分支",
    branchesHint: "选择从何处继续。选择你的提问表示回到它之前。任何分支都不会丢失。",
    noBranches: "此会话还没有对话。",
    fork: "分叉",
  },
  pt: {
    untitled: "Nova sessão",
    rename: "Renomear",
    name: "Nome",
    delete: "Excluir",
    deleteNote: (title: string) => `“${title}” vai para easel/trash na pasta do Pi, de onde pode ser restaurada.`,
    compact: "Compactar",
    compactNote: "O Pi troca os turnos antigos por um resumo, para liberar contexto. O histórico os mantém.",
    instructions: "O que o resumo deve manter (opcional)",
    inFolder: "Nova sessão em outra pasta",
    folder: "Pasta do projeto",
    create: "Criar",
    branches: "Ramos",
    branchesHint: "Escolha de onde continuar. Um pedido seu significa logo antes dele. Nenhum ramo se perde.",
    noBranches: "Esta sessão ainda não tem turnos.",
    fork: "Bifurcar",
  },
});
const t = sessionWords;

/** The server's title for a session with neither a name nor a prompt. */
const untitled = "New session";

export function titleOf({ title }: Session): string {
  return title === untitled ? t.untitled : title;
}

export function askRename({ id, title }: Session): void {
  openDialog(
    <FormDialog
      title={t.rename}
      action={t.rename}
      field={{ "aria-label": t.name, defaultValue: title, required: true }}
      onSubmit={(name) => api.rename(id, name).then(markRead)}
    />,
  );
}

export function askDelete(session: Session): void {
  openDialog(
    <FormDialog title={t.delete} action={t.delete} onSubmit={() => deleteSession(session.id)}>
      <p>{t.deleteNote(titleOf(session))}</p>
    </FormDialog>,
  );
}

export function askCompact(sessionID: string): void {
  openDialog(
    <FormDialog
      title={t.compact}
      action={t.compact}
      field={{ "aria-label": t.instructions, placeholder: t.instructions }}
      // Not awaited: it takes as long as a reply, and the transcript shows its progress.
      onSubmit={async (instructions) => void api.compact(sessionID, instructions).catch(report)}
    >
      <p>{t.compactNote}</p>
    </FormDialog>,
  );
}

export function askFolder(): void {
  const known = new Set(sessions.value?.map(({ directory }) => directory));
  openDialog(
    <FormDialog
      title={t.inFolder}
      action={t.create}
      field={{ "aria-label": t.folder, defaultValue: currentDirectory(), list: "projects", required: true }}
      onSubmit={(folder) => createSession(expandHome(folder))}
    >
      <datalist id="projects">
        {[...known].map((directory) => (
          <option key={directory} value={directory} />
        ))}
      </datalist>
    </FormDialog>,
  );
}

export function askBranch(sessionID: string): void {
  async function load(): Promise<Option[]> {
    const nodes = await api.tree(sessionID);
    const leaf = nodes.findLast(({ active }) => active);
    return outline(nodes).map(({ node, indent, startsBranch }) => ({
      label: `${startsBranch ? "↳ " : ""}${node.text || "…"}`,
      detail: formatTime(node.time),
      strong: node.role === "user",
      current: node === leaf,
      indent,
      pick: () => switchBranch(sessionID, node.id).catch(report),
    }));
  }
  openDialog(<Picker title={t.branches} hint={t.branchesHint} empty={t.noBranches} load={load} />);
}
