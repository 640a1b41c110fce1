import { Dialog } from "../../ui/Dialog";
import { Pending } from "../../ui/Pending";

/** Stands in for a dialog whose content is loading, or has failed to. */
export function PendingDialog({ title, error }: { title: string; error: unknown }) {
  return (
    <Dialog title={title}>
      <Pending error={error} />
    </Dialog>
  );
}
