import { type ComponentProps, type ReactNode, useState, useTransition } from "react";
import { closeDialog, Dialog, openDialog } from "./Dialog";
import { t } from "./i18n";
import { Pending, Spinner } from "./Pending";

interface Props {
  title: string;
  action: string;
  /** The one text field, if there is one. */
  field?: ComponentProps<"input"> & { "aria-label": string };
  /** A rejection is shown, and the dialog stays open with what was typed. */
  onSubmit(value: string): Promise<unknown>;
  /** The dialog to show once this one has succeeded. */
  next?: ReactNode;
  children?: ReactNode;
}

export function FormDialog({ title, action, field, onSubmit, next = null, children }: Props) {
  const [value, setValue] = useState(String(field?.defaultValue ?? ""));
  const [error, setError] = useState<unknown>();
  const [working, start] = useTransition();
  return (
    <Dialog title={title}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          start(() => onSubmit(value.trim()).then(() => openDialog(next), setError));
        }}
      >
        {children}
        {field && <input className="field" {...field} onChange={(event) => setValue(event.target.value)} />}
        {error !== undefined && <Pending error={error} />}
        <div className="form-buttons">
          <button type="button" className="button" onClick={closeDialog}>
            {t.common.cancel}
          </button>
          <button type="submit" className="button primary" disabled={working}>
            {working && <Spinner />}
            {action}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
