import { ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import type { ChangedFile, CommitPreview } from "../../../api/wire";
import { ChangeCount } from "../../../ui/diff/ChangeCount";
import { PlainDiff } from "../../../ui/diff/PlainDiff";
import { parseHunks } from "../../../ui/diff/patch";
import { t } from "../../../ui/i18n";

interface Props {
  preview: CommitPreview;
  /** The files that the user has ticked in Changes. */
  seen: string[];
  leftOut: ReadonlySet<string>;
  setLeftOut(files: ReadonlySet<string>): void;
  /** The files that go in with anybody's edits. */
  whole: string[];
  setWhole(files: string[]): void;
}

/** Further files are listed when the user asks. */
const foldAt = 200;

/** What goes into a commit, and what is left out of it. */
export function CommitFiles({ preview: { files, skipped }, seen, leftOut, setLeftOut, whole, setWhole }: Props) {
  const [limit, setLimit] = useState(foldAt);
  const isSeen = new Set(seen);
  const unseen = files.flatMap(({ file }) => (isSeen.has(file) ? [] : file));
  const chosen = files.filter(({ file }) => !leftOut.has(file));
  const total = (field: "additions" | "deletions") => chosen.reduce((sum, file) => sum + file[field], 0);
  const isOnlySeen = unseen.length === files.length - chosen.length && unseen.every((file) => leftOut.has(file));
  const choices = [
    { label: t.commit.all, isPressed: chosen.length === files.length, without: [] },
    { label: t.commit.onlySeen, isPressed: isOnlySeen && unseen.length > 0, without: unseen },
  ];

  function choose(file: string, isIn: boolean) {
    const others = [...leftOut].filter((other) => other !== file);
    if (whole.includes(file)) setWhole(whole.filter((other) => other !== file));
    setLeftOut(new Set(isIn || whole.includes(file) ? others : [...others, file]));
  }

  return (
    <>
      {files.length > 0 ? (
        <div className="commit-options">
          {choices.map(({ label, isPressed, without }) => (
            <button
              key={label}
              type="button"
              className="editing-choice"
              aria-pressed={isPressed}
              disabled={without.length === files.length}
              onClick={() => setLeftOut(new Set(without))}
            >
              {label}
            </button>
          ))}
          <span className="grow" />
          <ChangeCount files={chosen.length} additions={total("additions")} deletions={total("deletions")} />
        </div>
      ) : (
        <p className="stand-in">{t.commit.nothing}</p>
      )}
      <ul className="commit-files" aria-label={t.commit.files} hidden={files.length + skipped.length === 0}>
        {files.slice(0, limit).map((file) => (
          <FileItem
            key={file.file}
            file={file}
            isIn={!leftOut.has(file.file)}
            isWhole={whole.includes(file.file)}
            choose={choose}
          />
        ))}
        {files.length > limit && (
          <li>
            <button type="button" className="plain" onClick={() => setLimit(files.length)}>
              {t.common.andMore(files.length - limit)}
            </button>
          </li>
        )}
        {skipped.slice(0, limit).map(({ file, code, reason }) => (
          <li key={file} className="commit-skipped">
            <code>{file}</code>
            <small className="grow">
              {t.commit.leftOut(t.commit.causes[code as keyof typeof t.commit.causes] ?? reason)}
            </small>
            {(code === "mixed" || code === "shared") && (
              <button type="button" className="button" onClick={() => setWhole([...whole, file])}>
                {t.commit.includeWhole}
              </button>
            )}
          </li>
        ))}
      </ul>
    </>
  );
}

function FileItem(props: {
  file: ChangedFile;
  isIn: boolean;
  isWhole: boolean;
  choose(file: string, isIn: boolean): void;
}) {
  const { file, isIn, isWhole, choose } = props;
  const [isOpen, setOpen] = useState(false);
  const hunks = useMemo(() => (isOpen ? parseHunks(file.patch) : []), [isOpen, file.patch]);
  const facts = [
    file.from ? t.changes.renamedFrom(file.from) : file.status !== "modified" && t.changes.status[file.status],
    isWhole && t.commit.withOtherEdits,
  ];
  return (
    <li>
      <div>
        <label className="grow">
          <input type="checkbox" checked={isIn} onChange={({ target }) => choose(file.file, target.checked)} />
          <code>{file.file}</code>
          <small>{facts.filter(Boolean).join(" · ")}</small>
        </label>
        <button
          type="button"
          className="plain"
          aria-expanded={isOpen}
          title={t.commit.showDiff(file.file)}
          disabled={file.additions + file.deletions === 0}
          onClick={() => setOpen(!isOpen)}
        >
          <ChangeCount {...file} />
          <ChevronRight size={14} className="chevron" />
        </button>
      </div>
      {isOpen && <PlainDiff file={file.file} hunks={hunks} />}
    </li>
  );
}
