import {
  Archive,
  ArchiveRestore,
  Columns3,
  Ellipsis,
  GitFork,
  Pencil,
  Pin,
  PinOff,
  Shrink,
  Signpost,
  Trash2,
} from "lucide-react";
import type { Session } from "../../api/wire";
import { navigate } from "../../state/address";
import { report } from "../../state/notices";
import { useWays } from "../../state/tasks";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Menu, MenuItem } from "../../ui/Menu";
import { fork, toggleArchived, togglePinned } from "./actions";
import { askBranch, askCompact, askDelete, askRename } from "./dialogs";

export function SessionMenu({ session }: { session: Session }) {
  const running = session.status === "running";
  const { pinned, archived } = session.time;

  function tryWays() {
    useWays.setState({ [session.id]: [{}, {}] });
    navigate({ session: session.id });
  }

  return (
    <Menu button={<IconButton icon={Ellipsis} label={t.session.actions} />}>
      {!archived && (
        <MenuItem icon={pinned ? PinOff : Pin} disabled={session.empty} onSelect={() => togglePinned(session)}>
          {pinned ? t.session.unpin : t.session.pin}
        </MenuItem>
      )}
      <MenuItem icon={Pencil} onSelect={() => askRename(session)}>
        {t.session.rename}
      </MenuItem>
      <MenuItem icon={GitFork} onSelect={() => fork(session.id).catch(report)}>
        {t.session.fork}
      </MenuItem>
      <MenuItem icon={Columns3} onSelect={tryWays}>
        {t.tasks.severalWays}
      </MenuItem>
      <MenuItem icon={Signpost} onSelect={() => askBranch(session.id)}>
        {t.session.branches}
      </MenuItem>
      <MenuItem icon={Shrink} disabled={running} onSelect={() => askCompact(session.id)}>
        {t.session.compact}
      </MenuItem>
      <MenuItem
        icon={archived ? ArchiveRestore : Archive}
        disabled={running || session.empty}
        onSelect={() => toggleArchived(session)}
      >
        {archived ? t.session.restore : t.session.archive}
      </MenuItem>
      <MenuItem icon={Trash2} disabled={running} onSelect={() => askDelete(session)}>
        {t.session.delete}
      </MenuItem>
    </Menu>
  );
}
