import { BeforeAfter } from "../../../ui/diff/BeforeAfter";
import { TextDiff } from "../../../ui/diff/PlainDiff";
import { t } from "../../../ui/i18n";
import { excerpt } from "../../kit/excerpt";
import { type Cell, rawOutputs } from "../cell";
import { OutputList } from "../OutputList";
import type { CellDifference } from "./differences";
import "../notebook.css";

/** A diff of a cell's source, and its outputs before and after. */
export function CellChange({ difference, language }: { difference: CellDifference; language: string }) {
  const { before, after, otherOutputs, edited } = difference;
  const isWhole = !before || !after;
  const file = (after ?? before)?.type === "code" ? language : "md";
  const outputsIn = (cell: Cell | undefined) =>
    cell &&
    (otherOutputs || rawOutputs(cell).length > 0) && (
      <div className="notebook-outputs">
        {rawOutputs(cell).length > 0 ? <OutputList cell={cell} /> : <small>{t.compare.noOutputs}</small>}
      </div>
    );
  const outputs = (otherOutputs || isWhole) && { before: outputsIn(before), after: outputsIn(after) };
  return (
    <>
      {edited || isWhole ? (
        <TextDiff file={file} before={before?.source ?? ""} after={after?.source ?? ""} />
      ) : (
        <pre className="notebook-log notebook-unedited">{excerpt(after.source, 240)}</pre>
      )}
      {outputs && (outputs.before || outputs.after) && <BeforeAfter {...outputs} />}
    </>
  );
}
