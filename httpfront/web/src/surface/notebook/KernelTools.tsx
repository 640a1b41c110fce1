import { ArrowUpToLine, Ellipsis, Eraser, FastForward, Play, Power, RotateCcw, Square } from "lucide-react";
import { useSyncExternalStore } from "react";
import { openDialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { IconButton } from "../../ui/IconButton";
import { t } from "../../ui/i18n";
import { Menu, MenuItem } from "../../ui/Menu";
import { Picker } from "../../ui/Picker";
import { Tool } from "../kit/Tools";
import type { Kernel } from "./kernel";
import type { Notebook } from "./notebook";

interface Props {
  notebook: Notebook;
  kernel: Kernel;
}

/** Asks first if there are variables to lose. `indexes` are the cells to run afterwards. */
export function restartKernel(kernel: Kernel, indexes: number[] = []): void {
  const restart = async () => kernel.run(indexes, true);
  if (kernel.get().status === "off") void restart();
  else {
    openDialog(
      <FormDialog title={t.kernel.restartQuestion} action={t.kernel.restartAction} onSubmit={restart}>
        <p>{t.kernel.restartWarning}</p>
      </FormDialog>,
    );
  }
}

export function RunTools({ notebook, kernel }: Props) {
  const { status } = useSyncExternalStore(kernel.subscribe, kernel.get);
  const selected = notebook.selectedIndexes;
  const [first = 0] = selected;
  return (
    <span className="editing-group">
      <Tool icon={Play} label={t.kernel.run} disabled={selected.length === 0} onClick={() => kernel.run(selected)} />
      <Tool icon={FastForward} label={t.kernel.runAll} onClick={() => kernel.run(kernel.allCells)} />
      <Tool
        icon={Square}
        label={t.kernel.interrupt}
        disabled={status === "off" || status === "idle"}
        onClick={() => kernel.interrupt()}
      />
      <Tool icon={RotateCcw} label={t.kernel.restart} onClick={() => restartKernel(kernel)} />
      <Menu button={<IconButton icon={Ellipsis} label={t.kernel.more} />}>
        <MenuItem
          icon={ArrowUpToLine}
          disabled={first === 0}
          onSelect={() => kernel.run(kernel.allCells.filter((index) => index < first))}
        >
          {t.kernel.runAbove}
        </MenuItem>
        <MenuItem icon={FastForward} onSelect={() => restartKernel(kernel, kernel.allCells)}>
          {t.kernel.restartAndRunAll}
        </MenuItem>
        <MenuItem icon={Eraser} disabled={selected.length === 0} onSelect={() => notebook.clearOutputs(selected)}>
          {t.kernel.clear}
        </MenuItem>
        <MenuItem icon={Eraser} onSelect={() => notebook.clearOutputs([...notebook.get().cells.keys()])}>
          {t.kernel.clearAll}
        </MenuItem>
        <MenuItem icon={Power} disabled={status === "off"} onSelect={() => kernel.routes.command("shutdown")}>
          {t.kernel.shutDown}
        </MenuItem>
      </Menu>
    </span>
  );
}

/** Says what the kernel is doing, and opens the picker. */
export function KernelButton({ kernel }: Pick<Props, "kernel">) {
  const { status, next } = useSyncExternalStore(kernel.subscribe, kernel.get);
  return (
    <button
      type="button"
      className="editing-choice notebook-kernel"
      data-status={status}
      title={[t.kernel.choose, next?.program].filter(Boolean).join("\n")}
      onClick={() => pickKernel(kernel)}
    >
      <span className="clip">{next?.name ?? t.kernel.noKernel}</span>
      <span>{t.kernel.statuses[status]}</span>
    </button>
  );
}

export function pickKernel(kernel: Kernel): void {
  const load = async () =>
    (await kernel.allChoices()).map((choice) => ({
      label: choice.name,
      detail: choice.program,
      current: choice.id === (kernel.get().kernel ?? kernel.get().next)?.id,
      pick: () => void kernel.choose(choice),
    }));
  const hint = kernel.get().status === "off" ? undefined : t.kernel.chooseWarning;
  openDialog(<Picker title={t.kernel.choose} empty={t.kernel.noneFound} hint={hint} load={load} />);
}
