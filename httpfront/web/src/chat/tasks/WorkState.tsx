import { Check } from "lucide-react";
import type { Task } from "../../api/wire";
import { ChangeCount } from "../../ui/diff/ChangeCount";
import { t } from "../../ui/i18n";

/** Whether a task has work that its project lacks, and how much. */
export function WorkState({ task: { change, hasWork, broughtBack } }: { task: Task }) {
  if (hasWork) {
    return (
      <small className="task-work">
        {change.files > 0 && <ChangeCount {...change} />} {t.tasks.notBroughtBack}
      </small>
    );
  }
  return (
    <small className="task-work">
      {broughtBack && <Check size={14} />} {broughtBack ? t.tasks.broughtBack : t.tasks.noChanges}
    </small>
  );
}
