import { Columns2, Keyboard, Undo2 } from "lucide-react";
import { useSyncExternalStore } from "react";
import { formatChangesAddress } from "../../ui/diff/address";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { t } from "../../ui/i18n";
import { singleClick } from "../../ui/single-click";
import { Tool } from "../kit/Tools";
import type { Changes } from "./changes";
import { usePreferences } from "./preferences";
import { undo } from "./undo";

export function Toolbar({ changes, open }: { changes: Changes; open(target: string): void }) {
  const { review, title } = useSyncExternalStore(changes.subscribe, changes.get);
  const split = usePreferences((preferences) => preferences.split);
  const { address } = changes.routes;
  const total = (field: "additions" | "deletions") => review.files.reduce((sum, file) => sum + file[field], 0);
  return (
    <div className="editing-bar">
      <span className="editing-group">
        {[false, true].map((whole) => (
          <button
            key={String(whole)}
            type="button"
            className="editing-choice"
            aria-pressed={whole === address.whole}
            onClick={() => open(formatChangesAddress({ ...address, whole }))}
          >
            {whole ? t.changes.session : t.changes.turn}
          </button>
        ))}
      </span>
      <ChangeCount files={review.files.length} additions={total("additions")} deletions={total("deletions")} />
      <span className="changes-title clip" title={title}>
        {title}
      </span>
      <span title={t.changes.keys} role="img" aria-label={t.changes.keys} className="editing-group">
        <Keyboard size={16} />
      </span>
      <Tool
        icon={Columns2}
        label={t.changes.split}
        pressed={split}
        onClick={() => usePreferences.setState({ split: !split })}
      />
      <button
        type="button"
        className="button"
        disabled={[...review.files, ...(review.folders ?? [])].every(({ undone }) => undone)}
        onClick={singleClick(() => undo(changes))}
      >
        <Undo2 size={14} /> {address.whole ? t.changes.undoSession : t.changes.undoTurn}
      </button>
    </div>
  );
}
