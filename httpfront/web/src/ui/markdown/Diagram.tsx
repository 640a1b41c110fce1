import { Code, Shapes } from "lucide-react";
import { renderAsync } from "pele/lazy";
import { type ReactNode, use, useId, useState, useTransition } from "react";
import { CopyButton } from "../CopyButton";
import { IconButton } from "../IconButton";
import { t } from "../i18n";
import { useLoad } from "../useLoad";
import { Links } from "./links";
import "./diagram.css";

/** A Mermaid block. `children` is its code, which shows if it cannot be drawn. */
export default function Diagram({ source, children }: { source: string; children: ReactNode }) {
  const addDiagram = use(Links)?.addDiagram;
  const idPrefix = useId();
  const { value } = useLoad(source, () => renderAsync(source, { idPrefix, fontSize: 14, links: false, images: false }));
  const [showsSource, setShowsSource] = useState(false);
  const [adding, startAdding] = useTransition();
  if (!value) return children;
  return (
    <div className="code-block diagram">
      <div className="code-block-bar">
        <span className="grow">mermaid</span>
        {addDiagram && (
          <button
            type="button"
            className="plain"
            disabled={adding}
            onClick={() => startAdding(() => addDiagram(source))}
          >
            <Shapes size={14} /> {t.diagram.toCanvas}
          </button>
        )}
        <IconButton
          icon={Code}
          label={t.diagram.source}
          aria-pressed={showsSource}
          onClick={() => setShowsSource(!showsSource)}
        />
        <CopyButton text={() => source} />
      </div>
      {/* Pele escapes the diagram's text and filters its styles. */}
      {showsSource ? <pre tabIndex={0}>{source}</pre> : <figure dangerouslySetInnerHTML={{ __html: value.svg }} />}
    </div>
  );
}
