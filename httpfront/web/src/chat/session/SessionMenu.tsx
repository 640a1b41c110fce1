import { Ellipsis, GitBranch, GitFork, Pencil, Shrink, Trash2 } from "lucide-react";
import type { Session } from "../../api/wire";
import { report } from "../../state/notices";
import { IconButton } from "../../ui/IconButton";
import { words } from "../../ui/i18n";
import { Menu, MenuItem } from "../../ui/Menu";
import { fork } from "./actions";
import { askBranch, askCompact, askDelete, askRename, sessionWords } from "./dialogs";

const t = {
  ...sessionWords,
  ...words({ en: { actions: "Session actions" }, zh: { actions: "会话操作" }, pt: { actions: "Ações da sessão" } }),
};

export function SessionMenu({ session }: { session: Session }) {
  const running = session.status === "running";
  return (
    <Menu button={<IconButton icon={Ellipsis} label={t.actions} />}>
      <MenuItem icon={Pencil} onSelect={() => askRename(session)}>
        {t.rename}
      </MenuItem>
      <MenuItem icon={GitFork} onSelect={() => fork(session.id).catch(report)}>
        {t.fork}
      </MenuItem>
      <MenuItem icon={GitBranch} onSelect={() => askBranch(session.id)}>
        {t.branches}
      </MenuItem>
      <MenuItem icon={Shrink} disabled={running} onSelect={() => askCompact(session.id)}>
        {t.compact}
      </MenuItem>
      <MenuItem icon={Trash2} disabled={running} onSelect={() => askDelete(session)}>
        {t.delete}
      </MenuItem>
    </Menu>
  );
}
