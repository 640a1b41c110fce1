import { words } from "../i18n";

interface Checkout {
  repository?: string;
  from: string;
  to: string;
  files: number;
}

const t = words({
  en: {
    moved: (route: string, n: number) =>
      `Git changed ${n === 1 ? "1 file" : `${n} files`} (${route}). Undo leaves ${n === 1 ? "it" : "them"} alone.`,
  },
  zh: { moved: (route, n) => `Git 更改了 ${n} 个文件（${route}）。撤销不会改动它们。` },
  pt: {
    moved: (route, n) => `O git mudou ${n === 1 ? "1 arquivo" : `${n} arquivos`} (${route}). Desfazer não mexe nisso.`,
  },
});

/** What git's own moves of HEAD changed, in one line. */
export function describeCheckouts(checkouts: Checkout[]): string {
  const routes = checkouts.map(({ repository, from, to }) =>
    [repository, from === to ? to : `${from} → ${to}`].filter(Boolean).join(": "),
  );
  return t.moved(
    [...new Set(routes)].join(", "),
    checkouts.reduce((sum, { files }) => sum + files, 0),
  );
}
