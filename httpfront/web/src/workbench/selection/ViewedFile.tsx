import { Eye, EyeOff } from "lucide-react";
import { useStore } from "zustand";
import { t } from "../../ui/i18n";
import type { OpenDocument } from "../documents/document";
import { documents } from "../documents/documents";
import { panel } from "../panel/store";
import { shownSelections } from "./selections";
import { useShareViewedFile, viewedDocument } from "./viewed-file";

/** Shows which file the model is told is on screen, and turns that off and on. */
export function ViewedFile() {
  useStore(panel);
  useStore(documents);
  const viewed = viewedDocument();
  return viewed && <ViewedFileSwitch viewed={viewed} />;
}

function ViewedFileSwitch({ viewed }: { viewed: OpenDocument }) {
  const { on } = useShareViewedFile();
  const ready = useStore(viewed.state, ({ phase }) => phase === "ready");
  const namedByChip = useStore(shownSelections, (shown) =>
    shown.some(({ selection, status }) => !status.sent && selection.resource.path === viewed.path),
  );
  if (!ready || namedByChip) return null;
  return (
    <button
      type="button"
      role="switch"
      className="viewed-file"
      data-testid="viewed-file"
      aria-checked={on}
      title={on ? t.selection.viewedFileOn : t.selection.viewedFileOff}
      onClick={() => useShareViewedFile.setState({ on: !on })}
    >
      {on ? <Eye size={14} /> : <EyeOff size={14} />}
      <span>{t.selection.viewing(viewed.name)}</span>
    </button>
  );
}
