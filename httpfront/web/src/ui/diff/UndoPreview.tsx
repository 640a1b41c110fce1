import { TriangleAlert } from "lucide-react";
import { Banner } from "../Banner";
import { words } from "../i18n";
import { ChangeCount } from "./ChangeCount";
import "./undo-preview.css";

const t = words({
  en: {
    shared: (names: string) =>
      `Another session worked in this folder at the same time${names && ` (${names})`}, so some of these changes may be its work.`,
    headMoved: "Another commit has been checked out since. An undo changes only files, and no commit.",
    commands: (reason: string) => `What commands changed is not listed: ${reason}.`,
    git: (reason: string) => `Git could not be asked: ${reason}.`,
    failure: (reason: string) => `A turn cannot be undone, and its changes are not listed: ${reason}`,
    skipped: (reason: string) => `Stays as it is. ${reason}`,
    more: (n: number) => `and ${n} more`,
  },
  zh: {
    shared: (names) => `另一个会话${names && `（${names}）`}同时在此文件夹中工作，因此部分改动可能出自它。`,
    headMoved: "此后检出了其他提交。撤销只更改文件，不更改提交。",
    commands: (reason) => `命令造成的改动未列出：${reason}。`,
    git: (reason) => `无法询问 git：${reason}。`,
    failure: (reason) => `有一轮无法撤销，其改动未列出：${reason}`,
    skipped: (reason) => `保持不变。${reason}`,
    more: (n) => `还有 ${n} 个`,
  },
  pt: {
    shared: (names) =>
      `Outra sessão${names && ` (${names})`} trabalhou nesta pasta ao mesmo tempo, então algumas mudanças podem ser dela.`,
    headMoved: "Outro commit está em uso desde então. Desfazer muda só arquivos, e nenhum commit.",
    commands: (reason) => `O que os comandos mudaram não aparece: ${reason}.`,
    git: (reason) => `Não foi possível consultar o git: ${reason}.`,
    failure: (reason) => `Um turno não pode ser desfeito, e suas mudanças não aparecem: ${reason}`,
    skipped: (reason) => `Fica como está. ${reason}`,
    more: (n) => `e mais ${n}`,
  },
});

interface Caveats {
  uncovered?: string;
  gitFailure?: string;
  shared?: boolean;
  sharedWith?: string[];
  titles?: Record<string, string>;
  headMoved?: boolean;
  failure?: string;
}

interface PreviewedFile {
  file: string;
  additions: number;
  deletions: number;
  blocked?: string;
}

const maxListed = 500;

/** Why a list of changes may be incomplete, or hold more than the agent's. */
export function ChangeWarnings({ of }: { of: Caveats }) {
  const names = (of.sharedWith ?? []).flatMap((id) => (of.titles?.[id] ? `“${of.titles[id]}”` : []));
  const warnings = [
    of.failure && t.failure(of.failure),
    of.shared && t.shared(names.join(", ")),
    of.headMoved && t.headMoved,
    of.uncovered && t.commands(of.uncovered),
    of.gitFailure && t.git(of.gitFailure),
  ];
  return warnings.map(
    (warning) =>
      warning && (
        <Banner key={warning} icon={TriangleAlert} warning>
          {warning}
        </Banner>
      ),
  );
}

/** What an undo is about to do. The files that it will leave come first. */
export function UndoPreview(props: { of: Caveats; files: PreviewedFile[]; folders?: { path: string }[] }) {
  const folders = (props.folders ?? []).map(
    ({ path }): PreviewedFile => ({ file: `${path}/`, additions: 0, deletions: 0 }),
  );
  const files = [...props.files, ...folders].sort((a, b) => Number(!a.blocked) - Number(!b.blocked));
  return (
    <div className="undo-preview">
      {files.length > 0 && (
        <ul tabIndex={0}>
          {files.slice(0, maxListed).map(({ file, additions, deletions, blocked }) => (
            <li key={file}>
              <code>{file}</code>{" "}
              {additions + deletions > 0 && <ChangeCount additions={additions} deletions={deletions} />}
              {blocked && <small>{t.skipped(blocked)}</small>}
            </li>
          ))}
          {files.length > maxListed && <li>{t.more(files.length - maxListed)}</li>}
        </ul>
      )}
      <ChangeWarnings of={props.of} />
    </div>
  );
}

/** Files, each with a sentence about it. */
export function FileNotes({ notes }: { notes: [file: string, note: string][] }) {
  return (
    <div className="undo-preview">
      <ul tabIndex={0}>
        {notes.map(([file, note]) => (
          <li key={file}>
            <code>{file}</code> <small>{note}</small>
          </li>
        ))}
      </ul>
    </div>
  );
}
