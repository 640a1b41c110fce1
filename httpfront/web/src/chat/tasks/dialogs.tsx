import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Session } from "../../api/wire";
import { useTask } from "../../state/tasks";
import { Banner } from "../../ui/Banner";
import { CopyButton } from "../../ui/CopyButton";
import { Dialog, openDialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { t } from "../../ui/i18n";
import { useLoad } from "../../ui/useLoad";
import { deleteSession } from "../session/actions";
import { BringBackDialog } from "./BringBackDialog";
import { PendingDialog } from "./PendingDialog";
import { taskApi } from "./routes";
import { TaskList } from "./TaskList";
import { WaysDialog } from "./WaysDialog";
import "./tasks.css";

export const showTasks = () => openDialog(<TaskList onDelete={askDeleteTask} />);

export const showWays = (id: string) => openDialog(<WaysDialog id={id} />);

export const askBringBack = (id: string) => openDialog(<BringBackDialog id={id} />);

export const showTerminalCommand = (session: Session) => openDialog(<TerminalDialog session={session} />);

function TerminalDialog({ session: { id, task } }: { session: Session }) {
  const setup = useTask(task)?.setup.state;
  const { value, error } = useLoad(id, () => taskApi.terminal(id));
  if (!value) return <PendingDialog title={t.tasks.openInTerminal} error={error} />;
  return (
    <Dialog title={t.tasks.openInTerminal}>
      <p>{t.tasks.terminalHint}</p>
      {(setup === "running" || setup === "failed") && (
        <Banner icon={TriangleAlert} warning>
          {t.tasks.terminalTooEarly}
        </Banner>
      )}
      <div className="task-command">
        <code className="grow">{value.command}</code>
        <CopyButton text={() => value.command} />
      </div>
    </Dialog>
  );
}

/** `next` is the dialog to show afterwards. */
export function askDeleteTask(id: string, title: string, next?: ReactNode): void {
  openDialog(<DeleteDialog id={id} title={title} next={next} />);
}

function DeleteDialog({ id, title, next }: { id: string; title: string; next?: ReactNode }) {
  const { value, error } = useLoad(id, () => taskApi.measure(id));
  if (!value) return <PendingDialog title={t.session.delete} error={error} />;
  return (
    <FormDialog title={t.session.delete} action={t.session.delete} onSubmit={() => deleteSession(id)} next={next}>
      <p>{t.tasks.deleteHint(title)}</p>
      {(value.hasWork || value.failure) && (
        <Banner icon={TriangleAlert} warning>
          {value.hasWork ? t.tasks.deleteWork : t.tasks.deleteUnknown}
        </Banner>
      )}
    </FormDialog>
  );
}
