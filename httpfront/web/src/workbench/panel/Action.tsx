import { report } from "../../state/notices";
import { singleClick } from "../../ui/single-click";

/** A button for something that is done to a document. */
export function Action({ label, run }: { label: string; run(): Promise<void> }) {
  return (
    <button type="button" className="button" onClick={singleClick(() => run().catch(report))}>
      {label}
    </button>
  );
}
