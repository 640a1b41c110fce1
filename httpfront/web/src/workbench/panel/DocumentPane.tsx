import { FileWarning } from "lucide-react";
import { useEffect, useRef } from "react";
import { useStore } from "zustand";
import { report } from "../../state/notices";
import { t } from "../../ui/i18n";
import type { OpenDocument } from "../documents/document";
import { closeDocument } from "../documents/documents";
import { placeInPanel } from "../documents/placement";
import type { Problem } from "../documents/problem";
import { renewOnClick } from "../selection/clicks";
import { touch } from "../selection/selections";
import { describeBytes } from "./binary";
import { EncodingSelect } from "./EncodingSelect";
import { showDocument } from "./store";

interface Props {
  document: OpenDocument;
  pane: number;
  shown: boolean;
}

/** A document's view, under whatever must be said of its file. */
export function DocumentPane({ document, pane, shown }: Props) {
  const { phase, problem } = useStore(document.state);
  useStore(document.slot.generation); // a reload may bring another encoding
  const container = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (shown && container.current) placeInPanel(document, container.current);
  }, [document, shown]);

  useEffect(() => {
    const element = container.current;
    if (!element) return;
    const used = () => {
      touch(document.path);
      showDocument(document.path);
    };
    const mounted = new AbortController();
    for (const type of ["pointerdown", "keydown"]) {
      element.addEventListener(type, used, { capture: true, signal: mounted.signal });
    }
    document.sync.edit.watch(element, mounted.signal);
    renewOnClick(element, document.path, mounted.signal);
    return () => mounted.abort();
  }, [document]);

  return (
    <section
      className="surface-document"
      role="tabpanel"
      aria-label={document.name}
      data-pane={pane}
      data-shown={shown}
    >
      {phase === "ready" && problem && <Banner document={document} problem={problem} />}
      {phase === "loading" && <p className="surface-message loading">{t.panel.loading}</p>}
      {phase === "broken" && problem && (
        <div className="surface-message" role="alert">
          <FileWarning size={28} />
          <strong>{t.panel.cannotOpen(document.name)}</strong>
          <span>{"reason" in problem ? problem.reason : describeBytes(document.bytes)}</span>
          <span>{t.panel.untouched}</span>
          {mayBeMisread(document) && <EncodingSelect document={document} />}
          <Action label={t.common.tryAgain} run={() => document.takeTheirs()} />
        </div>
      )}
      <div ref={container} className="surface-view" hidden={phase === "broken"} />
      {phase === "ready" && hasChosenEncoding(document) && (
        <div className="surface-encoding">
          <EncodingSelect document={document} />
        </div>
      )}
    </section>
  );
}

/** A file with a byte-order mark states its own. */
const hasChosenEncoding = ({ disk: { base } }: OpenDocument) => !!base.encoding && !base.text?.startsWith("\uFEFF");

/** UTF-16 without a byte-order mark passes for UTF-8 with NULs in it. */
function mayBeMisread(document: OpenDocument): boolean {
  const { bytes, disk, source } = document;
  const isText = /^text\/|octet-stream/.test(bytes?.type ?? "") || disk.base.text?.includes("\0");
  return source.content !== "bytes" && (isText || hasChosenEncoding(document));
}

function Banner({ document, problem }: { document: OpenDocument; problem: Problem }) {
  return (
    <div className="surface-banner" role="alert">
      {problem.kind === "conflict" && (
        <>
          <span>{t.panel.conflict}</span>
          <Action label={t.panel.keepMine} run={() => document.keepMine()} />
          <Action label={t.panel.takeTheirs} run={() => document.takeTheirs()} />
        </>
      )}
      {problem.kind === "deleted" && (
        <>
          <span>{t.panel.deleted}</span>
          <Action label={t.panel.restore} run={() => document.keepMine()} />
          <Action label={t.panel.closeTab(document.name)} run={async () => closeDocument(document.path)} />
        </>
      )}
      {problem.kind === "save-failed" && (
        <>
          <span>{t.panel.saveFailed(problem.reason)}</span>
          <Action label={t.common.tryAgain} run={() => document.flush()} />
        </>
      )}
    </div>
  );
}

function Action({ label, run }: { label: string; run(): Promise<void> }) {
  return (
    <button type="button" className="button" onClick={() => run().catch(report)}>
      {label}
    </button>
  );
}
