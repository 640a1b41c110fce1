import { openDialog } from "../../ui/Dialog";
import { FormDialog } from "../../ui/FormDialog";
import { t } from "../../ui/i18n";
import { useLoad } from "../../ui/useLoad";
import { PendingDialog } from "./PendingDialog";
import { taskApi } from "./routes";

/** `onConfirmed` is awaited before the dialog closes. */
export function askSetupCommand(project: string, onConfirmed: () => Promise<unknown>): void {
  openDialog(<SetupDialog project={project} onConfirmed={onConfirmed} />);
}

function SetupDialog({ project, onConfirmed }: { project: string; onConfirmed(): Promise<unknown> }) {
  const { value, error } = useLoad(project, () => taskApi.setupCommand(project));
  if (!value) return <PendingDialog title={t.tasks.setupCommand} error={error} />;
  return (
    <FormDialog
      title={t.tasks.setupCommand}
      action={t.tasks.confirm}
      field={{
        "aria-label": t.tasks.setupCommand,
        defaultValue: value.command,
        spellCheck: false,
        autoCapitalize: "none",
      }}
      onSubmit={(command) => taskApi.confirmSetupCommand(project, command).then(onConfirmed)}
    >
      <p>{t.tasks.setupHint}</p>
      {!value.trusted && <p>{t.tasks.untrusted}</p>}
    </FormDialog>
  );
}
