import { ArrowDown, ArrowUp, BetweenHorizontalEnd, BetweenHorizontalStart, Pencil, Trash2 } from "lucide-react";
import { useSyncExternalStore } from "react";
import { t } from "../../ui/i18n";
import { HistoryTools, Tool } from "../kit/Tools";
import { type CellType, cellTypes, isKnown } from "./cell";
import { KernelButton, RunTools } from "./KernelTools";
import type { Kernel } from "./kernel";
import type { Notebook } from "./notebook";

export function Toolbar({ notebook, kernel }: { notebook: Notebook; kernel: Kernel }) {
  const { cells, selected } = useSyncExternalStore(notebook.subscribe, notebook.get);
  const first = cells.find(({ key }) => selected.has(key));
  const move = (distance: 1 | -1) => {
    notebook.move(distance);
    notebook.reveal(false);
  };
  const edit = () => {
    if (first) notebook.edit(first.key);
    notebook.reveal(true);
  };
  return (
    <div className="editing-bar">
      <RunTools notebook={notebook} kernel={kernel} />
      <HistoryTools history={notebook.history} onStep={(direction) => notebook.step(direction, false)} />
      <span className="editing-group">
        <Tool icon={BetweenHorizontalStart} label={t.notebook.insertAbove} onClick={() => notebook.insert("above")} />
        <Tool icon={BetweenHorizontalEnd} label={t.notebook.insertBelow} onClick={() => notebook.insert("below")} />
        <Tool icon={ArrowUp} label={t.notebook.moveUp} disabled={!first} onClick={() => move(-1)} />
        <Tool icon={ArrowDown} label={t.notebook.moveDown} disabled={!first} onClick={() => move(1)} />
        <Tool icon={Pencil} label={t.notebook.edit} disabled={!first} onClick={edit} />
        <Tool icon={Trash2} label={t.notebook.remove} disabled={!first} onClick={() => notebook.remove()} />
      </span>
      <select
        aria-label={t.notebook.type}
        disabled={!first || !isKnown(first)}
        value={first?.type ?? "code"}
        onChange={({ target }) => notebook.retype(target.value as CellType)}
      >
        {cellTypes.map((type) => (
          <option key={type} value={type}>
            {t.notebook.types[type]}
          </option>
        ))}
      </select>
      <KernelButton kernel={kernel} />
    </div>
  );
}
