import { FileWarning } from "lucide-react";
import { useEffect, useRef } from "react";
import { useStore } from "zustand";
import { report } from "../../state/notices";
import type { OpenDocument, Problem } from "../document";
import { closeDocument } from "../documents";
import { showDocument } from "../panel";
import { touch } from "../selections";
import { text } from "./words";

interface Props {
  document: OpenDocument;
  pane: number;
  shown: boolean;
}

/** A document's view, under whatever must be said of its file. */
export function DocumentPane({ document, pane, shown }: Props) {
  const { phase, problem } = useStore(document.state);
  const container = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const element = container.current;
    if (!element) return;
    document.attach(element);
    const used = () => {
      touch(document.path);
      showDocument(document.path);
    };
    const mounted = new AbortController();
    for (const type of ["pointerdown", "keydown"]) {
      element.addEventListener(type, used, { capture: true, signal: mounted.signal });
    }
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
      {phase === "loading" && <p className="surface-message loading">{text.loading}</p>}
      {phase === "broken" && problem && (
        <div className="surface-message" role="alert">
          <FileWarning size={28} />
          <strong>{text.cannotOpen(document.name)}</strong>
          <span>{"reason" in problem ? problem.reason : text.notUtf8}</span>
          <span>{text.untouched}</span>
          <Action label={text.retry} run={() => document.takeTheirs()} />
        </div>
      )}
      <div ref={container} className="surface-view" hidden={phase === "broken"} />
    </section>
  );
}

function Banner({ document, problem }: { document: OpenDocument; problem: Problem }) {
  return (
    <div className="surface-banner" role="alert">
      {problem.kind === "conflict" && (
        <>
          <span>{text.conflict}</span>
          <Action label={text.keepMine} run={() => document.keepMine()} />
          <Action label={text.takeTheirs} run={() => document.takeTheirs()} />
        </>
      )}
      {problem.kind === "deleted" && (
        <>
          <span>{text.deleted}</span>
          <Action label={text.restore} run={() => document.keepMine()} />
          <Action label={text.closeTab(document.name)} run={async () => closeDocument(document.path)} />
        </>
      )}
      {problem.kind === "save-failed" && (
        <>
          <span>{text.saveFailed(problem.reason)}</span>
          <Action label={text.retry} run={() => document.flush()} />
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
