import { Lock } from "lucide-react";
import { useEffect, useRef } from "react";
import { useStore } from "zustand";
import { isTouchScreen } from "../../ui/device";
import { t } from "../../ui/i18n";
import type { OpenDocument } from "../documents/document";
import { closeDocument } from "../documents/documents";
import { placeInPanel } from "../documents/placement";
import type { Problem } from "../documents/problem";
import { renewOnClick } from "../selection/clicks";
import { touch } from "../selection/selections";
import { Action } from "./Action";
import { BrokenDocument } from "./BrokenDocument";
import { EncodingSelect, hasChosenEncoding } from "./EncodingSelect";
import { keepTapInView } from "./keep-in-view";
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
    if (isTouchScreen) keepTapInView(element, mounted.signal);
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
      {phase === "broken" && problem && <BrokenDocument document={document} problem={problem} />}
      <div ref={container} className="surface-view" hidden={phase === "broken"} />
      {phase === "ready" && (document.readOnly || hasChosenEncoding(document)) && (
        <div className="surface-footer">
          {document.readOnly && (
            <span title={t.panel.readOnlyHint}>
              <Lock size={12} /> {t.panel.readOnly}
            </span>
          )}
          {hasChosenEncoding(document) && <EncodingSelect document={document} />}
        </div>
      )}
    </section>
  );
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
      {problem.kind === "needs-utf8" && (
        <>
          <span>{t.panel.notSaved(problem.reason)}</span>
          <Action label={t.panel.saveAsUtf8} run={() => document.saveAsUtf8()} />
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
