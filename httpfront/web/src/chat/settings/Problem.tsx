import { explain } from "../../ui/explain";

/** Why a control's last action failed, if it did. */
export function Problem({ error }: { error: unknown }) {
  if (error === undefined) return null;
  return (
    <div className="settings-problem is-failed" role="alert">
      {explain(error)}
    </div>
  );
}
