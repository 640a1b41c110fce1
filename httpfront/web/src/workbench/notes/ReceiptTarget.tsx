/** A note's target before and after: as lines, in its file's own form, or as a page saw it. */

import { type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import type { ChangesScope, ElementImage, Receipt } from "../../api/wire";
import type { Comparison } from "../../surface/contract";
import { type ComparedFile, comparisonOf } from "../../surface/kit/compared-file";
import { SectionView } from "../../surface/kit/SectionView";
import { BeforeAfter } from "../../ui/diff/BeforeAfter";
import { PlainDiff } from "../../ui/diff/PlainDiff";
import { hunkOf } from "../../ui/diff/patch";
import { t } from "../../ui/i18n";
import { Pending } from "../../ui/Pending";
import { type Loaded, useLoad } from "../../ui/useLoad";
import { sourcesOf } from "../documents/modules";
import { ownSourceFor } from "../documents/sources";
import type { Project } from "../files/paths";
import { preparedOf, textOf } from "./content";
import { comparedFile } from "./receipts";

interface Compared {
  file: ComparedFile;
  comparison: Comparison;
}

/** The receipts of one file share its comparison, for as long as one of them is on screen. */
const comparing = new Map<string, WeakRef<Promise<Compared | undefined>>>();

export function useComparison(project: Project, { versions, excerpts, check }: Receipt, scope: ChangesScope) {
  const key = versions && !excerpts && check.parts ? JSON.stringify([project.sessionId, versions]) : undefined;
  const held = useRef<Promise<Compared | undefined>>(undefined);
  async function compare(): Promise<Compared | undefined> {
    const source = versions && ownSourceFor(versions.file, await sourcesOf(project.directory));
    if (!versions || !source || comparisonOf(source, versions.file) === "never") return undefined;
    const file = comparedFile(project.sessionId, source, scope, versions);
    return { file, comparison: await file.compare() };
  }
  return useLoad(key, () => {
    held.current = comparing.get(key ?? "")?.deref() ?? compare();
    comparing.set(key ?? "", new WeakRef(held.current));
    held.current.catch(() => comparing.delete(key ?? ""));
    return held.current;
  });
}

/** Of a note that concerns more, Changes has the rest. */
const maxSections = 12;

export function ReceiptTarget({ receipt, compared }: { receipt: Receipt; compared: Loaded<Compared | undefined> }) {
  const { note, check, excerpts, outcome, undone, versions } = receipt;
  const comparison = compared.value?.comparison;
  const parts = check.parts?.join("\n");
  const sections = useMemo(() => comparison?.sections(parts?.split("\n")), [comparison, parts]);
  const hunks = useMemo(
    () => excerpts?.map(({ lines, oldStart, newStart }) => hunkOf(lines, { old: oldStart, new: newStart })),
    [excerpts],
  );
  if (compared.error) return <Pending error={compared.error} />;
  if (hunks) return <PlainDiff file={versions?.file ?? receipt.file ?? ""} hunks={hunks} />;
  if (sections) {
    return (
      <WhenNear>
        {sections.slice(0, maxSections).map((section, at) => (
          <SectionView key={at} section={section} marksOf={() => ({ undone })} />
        ))}
        {sections.length > maxSections && <p>{t.common.andMore(sections.length - maxSections)}</p>}
      </WhenNear>
    );
  }
  if (check.parts || (outcome !== "changed" && outcome !== "gone")) return null;
  const before = seen(note.picture, textOf(preparedOf(note).elements));
  return <BeforeAfter before={before} after={seen(check.picture, check.text)} />;
}

function seen(picture: ElementImage | undefined, text = ""): ReactNode {
  return picture ? <img src={`data:${picture.mime};base64,${picture.data}`} alt={text} /> : text && <p>{text}</p>;
}

/** Draws its content once that is near the screen, since a message may have a hundred pictures. */
function WhenNear({ children }: { children: ReactNode }) {
  const placeholder = useRef<HTMLDivElement>(null);
  const [isNear, setNear] = useState(false);
  useEffect(() => {
    if (!placeholder.current) return;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setNear(true),
    );
    observer.observe(placeholder.current);
    return () => observer.disconnect();
  }, []);
  return isNear ? children : <div ref={placeholder} className="receipt-placeholder" />;
}
