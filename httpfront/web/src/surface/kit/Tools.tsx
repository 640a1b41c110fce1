import { type LucideProps, Redo2, Undo2 } from "lucide-react";
import type { ComponentType } from "react";
import { t } from "../../ui/i18n";
import type { Direction } from "./history";
import "./tools.css";

interface ToolProps {
  icon: ComponentType<LucideProps>;
  label: string;
  disabled?: boolean;
  pressed?: boolean;
  onClick(): void;
}

export function Tool({ icon: Icon, label, disabled, pressed, onClick }: ToolProps) {
  return (
    <button
      type="button"
      className="icon-button"
      title={label}
      aria-label={label}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={onClick}
      // A click leaves the keyboard in the document.
      onMouseDown={(event) => event.preventDefault()}
    >
      <Icon size={16} aria-hidden />
    </button>
  );
}

interface HistoryProps {
  history: { canUndo: boolean; canRedo: boolean };
  onStep(direction: Direction): void;
}

export function HistoryTools({ history, onStep }: HistoryProps) {
  return (
    <span className="editing-group">
      <Tool icon={Undo2} label={t.common.undo} disabled={!history.canUndo} onClick={() => onStep("undo")} />
      <Tool icon={Redo2} label={t.common.redo} disabled={!history.canRedo} onClick={() => onStep("redo")} />
    </span>
  );
}
