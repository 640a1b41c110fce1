import { api } from "../../api/routes";
import type { Session } from "../../api/wire";
import { expandHome } from "../../state/instance";
import { report } from "../../state/notices";
import { sessions } from "../../state/sessions";
import { markRead } from "../../state/unread";
import { openDialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { formatTime } from "../../ui/format";
import { t } from "../../ui/i18n";
import type { Option } from "../../ui/Options";
import { Picker } from "../../ui/Picker";
import { withTaskDialogs } from "../tasks/load";
import { createSession, currentDirectory, deleteSession } from "./actions";
import { outline } from "./branches";
import { switchBranch } from "./revert";
import { titleOf } from "./title";

export function askRename({ id, title }: Session): void {
  openDialog(
    <FormDialog
      title={t.session.rename}
      action={t.session.rename}
      field={{ "aria-label": t.session.name, defaultValue: title, required: true }}
      onSubmit={(name) => api.rename(id, name).then(markRead)}
    />,
  );
}

export function askDelete(session: Session): void {
  if (session.task === session.id) {
    withTaskDialogs(({ askDeleteTask }) => askDeleteTask(session.id, titleOf(session)));
    return;
  }
  openDialog(
    <FormDialog title={t.session.delete} action={t.session.delete} onSubmit={() => deleteSession(session.id)}>
      <p>{t.session.deleteHint(titleOf(session))}</p>
    </FormDialog>,
  );
}

export function askCompact(sessionID: string): void {
  openDialog(
    <FormDialog
      title={t.session.compact}
      action={t.session.compact}
      field={{ "aria-label": t.session.instructions, placeholder: t.session.instructions }}
      // Not awaited: it takes as long as a reply, and the transcript shows its progress.
      onSubmit={async (instructions) => void api.compact(sessionID, instructions).catch(report)}
    >
      <p>{t.session.compactHint}</p>
    </FormDialog>,
  );
}

export function askFolder(): void {
  const known = new Set(sessions.value?.map(({ project }) => project));
  openDialog(
    <FormDialog
      title={t.session.inFolder}
      action={t.session.create}
      field={{ "aria-label": t.session.folder, defaultValue: currentDirectory(), list: "projects", required: true }}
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
  openDialog(
    <Picker title={t.session.branches} hint={t.session.branchesHint} empty={t.session.noBranches} load={load} />,
  );
}
