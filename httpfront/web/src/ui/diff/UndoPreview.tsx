import { TriangleAlert } from "lucide-react";
import { Banner } from "../Banner";
import { words } from "../i18n";
import { ChangeCount } from "./ChangeCount";
import "./undo-preview.css";

const t = words({
  en: {
    shared: "Another session worked in this folder at the same time, so this list may include its work.",
    headMoved: "Another commit has been checked out since. An undo changes only files, and no commit.",
    commands: "This folder is not under git, so what commands changed is not listed.",
    failure: (reason: string) => `A turn cannot be undone, and its changes are not listed: ${reason}`,
    others: "Edits that other programs made while Pi worked cannot be told from Pi's, and are undone too.",
    skipped: (reason: string) => `Stays as it is. ${reason}`,
    more: (n: number) => `and ${n} more`,
  },
  zh: {
    shared: "另一个会话同时在此文件夹中工作，因此列表中可能包含它的改动。",
    headMoved: "此后检出了其他提交。撤销只更改文件，不更改提交。",
    commands: "此文件夹不在 git 管理下，因此命令造成的改动不会列出。",
    failure: (reason) => `有一轮无法撤销，其改动未列出：${reason}`,
    others: "Pi 工作期间其他程序所做的编辑无法与 Pi 的区分，也会一并撤销。",
    skipped: (reason) => `保持不变。${reason}`,
    more: (n) => `还有 ${n} 个`,
  },
  pt: {
    shared: "Outra sessão trabalhou nesta pasta ao mesmo tempo, então a lista pode incluir o trabalho dela.",
    headMoved: "Outro commit está em uso desde então. Desfazer muda só arquivos, e nenhum commit.",
    commands: "Esta pasta não está no git, então o que os comandos mudaram não aparece.",
    failure: (reason) => `Um turno não pode ser desfeito, e suas mudanças não aparecem: ${reason}`,
    others: "Edições de outros programas enquanto o Pi trabalhava não se distinguem das dele, e também são desfeitas.",
    skipped: (reason) => `Fica como está. ${reason}`,
    more: (n) => `e mais ${n}`,
  },
});

export const otherProgramsWarning = t.others;

interface Caveats {
  coversCommands: boolean;
  shared?: boolean;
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
export function ChangeWarnings({ of: { coversCommands, shared, headMoved, failure } }: { of: Caveats }) {
  const warnings = [
    failure && t.failure(failure),
    shared && t.shared,
    headMoved && t.headMoved,
    !coversCommands && t.commands,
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

/** What an undo is about to do. */
export function UndoPreview({ of, files }: { of: Caveats; files: PreviewedFile[] }) {
  return (
    <div className="undo-preview">
      <ul tabIndex={0}>
        {files.slice(0, maxListed).map(({ file, additions, deletions, blocked }) => (
          <li key={file}>
            <code>{file}</code> <ChangeCount additions={additions} deletions={deletions} />
            {blocked && <small>{t.skipped(blocked)}</small>}
          </li>
        ))}
        {files.length > maxListed && <li>{t.more(files.length - maxListed)}</li>}
      </ul>
      <ChangeWarnings of={of} />
      <small>{t.others}</small>
    </div>
  );
}
