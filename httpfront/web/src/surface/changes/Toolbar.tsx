import { Check, ChevronDown, Columns2, GitCommitHorizontal, Keyboard, Undo2 } from "lucide-react";
import { useSyncExternalStore } from "react";
import { openDialog } from "../../ui/Dialog";
import { usePhone } from "../../ui/device";
import { type ChangesAddress, formatChangesAddress } from "../../ui/diff/address";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { t } from "../../ui/i18n";
import { Menu, MenuItem } from "../../ui/Menu";
import { singleClick } from "../../ui/single-click";
import { Tool } from "../kit/Tools";
import type { Changes } from "./changes";
import { CommitDialog } from "./commit/CommitDialog";
import { usePreferences } from "./preferences";
import { undo } from "./undo";

interface Props {
  changes: Changes;
  /** The paths of the files that are ticked. */
  seen: string[];
  open(target: string): void;
  listsFiles: boolean;
  setListsFiles(lists: boolean): void;
}

export function Toolbar({ changes, seen, open, listsFiles, setListsFiles }: Props) {
  const { review, title, head, turns } = useSyncExternalStore(changes.subscribe, changes.get);
  const split = usePreferences((preferences) => preferences.split);
  const { extent } = changes.routes.address;
  const total = (field: "additions" | "deletions") => review.files.reduce((sum, file) => sum + file[field], 0);
  const count = (
    <ChangeCount files={review.files.length} additions={total("additions")} deletions={total("deletions")} />
  );
  const isPhone = usePhone();
  const undoLabel = extent === "turn" ? t.changes.undoTurn : t.changes.undoSession;
  return (
    <div className="editing-bar">
      <Extents changes={changes} open={open} />
      {isPhone ? (
        <button
          type="button"
          className="plain changes-list-files"
          title={t.changes.files}
          aria-expanded={listsFiles}
          onClick={() => setListsFiles(!listsFiles)}
        >
          {count} <ChevronDown size={14} />
        </button>
      ) : (
        count
      )}
      <span className="changes-title clip" title={title}>
        {title}
      </span>
      <span className="editing-group changes-wide">
        {t.changes.keys && (
          <span title={t.changes.keys} role="img" aria-label={t.changes.keys} className="editing-group">
            <Keyboard size={16} />
          </span>
        )}
        <Tool
          icon={Columns2}
          label={t.changes.split}
          pressed={split}
          onClick={() => usePreferences.setState({ split: !split })}
        />
      </span>
      {changes.canUndo && (
        <button
          type="button"
          className={isPhone ? "icon-button" : "button"}
          aria-label={undoLabel}
          title={undoLabel}
          disabled={[...review.files, ...(review.folders ?? [])].every(({ undone }) => undone)}
          onClick={singleClick(() => undo(changes))}
        >
          <Undo2 size={14} /> {!isPhone && undoLabel}
        </button>
      )}
      {(head.inRepository || head.gitFails) && turns.length > 0 && (
        <button
          type="button"
          className="button"
          onClick={singleClick(() => openDialog(<CommitDialog routes={changes.routes} seen={seen} />))}
        >
          <GitCommitHorizontal size={14} /> {t.commit.action}
        </button>
      )}
    </div>
  );
}

/** Which changes are shown. */
function Extents({ changes, open }: Pick<Props, "changes" | "open">) {
  const { turns, head } = changes.get();
  const { address } = changes.routes;
  const newest = turns.at(-1)?.messageID;
  const firstNew = turns.find(({ sinceLastLook }) => sinceLastLook)?.messageID ?? newest;
  const isEarlier = address.extent === "turn" && address.turn !== newest;
  const choices: [label: string, extent: ChangesAddress["extent"], turn: string | undefined][] = [
    [t.changes.earlierTurn, "turn", isEarlier ? address.turn : undefined],
    [isEarlier ? t.changes.newestTurn : t.changes.turn, "turn", newest],
    [t.changes.sinceLook, "onward", address.extent === "onward" ? address.turn : firstNew],
    [t.changes.session, "session", address.turn || newest],
    [t.changes.uncommitted, "uncommitted", head.inRepository ? "" : undefined],
  ];
  const offered = choices.flatMap(([label, extent, turn]) =>
    turn === undefined
      ? []
      : {
          label,
          isShown: extent === address.extent && turn === address.turn,
          show: () => open(formatChangesAddress({ ...address, extent, turn })),
        },
  );
  if (usePhone()) {
    const button = (
      <button type="button" className="plain changes-extent">
        <span className="clip">{offered.find(({ isShown }) => isShown)?.label ?? t.changes.label}</span>
        <ChevronDown size={14} />
      </button>
    );
    return (
      <Menu button={button}>
        {offered.map(({ label, isShown, show }) => (
          <MenuItem key={label} icon={isShown ? Check : undefined} onSelect={show}>
            {label}
          </MenuItem>
        ))}
      </Menu>
    );
  }
  return (
    <span className="editing-group changes-extents">
      {offered.map(({ label, isShown, show }) => (
        <button key={label} type="button" className="editing-choice" aria-pressed={isShown} onClick={show}>
          {label}
        </button>
      ))}
    </span>
  );
}
