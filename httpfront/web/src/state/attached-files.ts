/**
 * A message names each attached file on a line of its text, so the file goes wherever that text does: into the queue,
 * the terminal's editor or a fork. The page shows those lines as chips. bridge/chat reads them too.
 */
import type { AttachedFile } from "../api/wire";

export interface TextWithFiles {
  text: string;
  files?: AttachedFile[];
}

/** A line, with the line breaks that `withFileLines` puts before it. */
const fileLine = /\n{0,2}\[Attached file, (\d+) bytes: "([^"\n]+)"\]/g;

const attachedPath = /[\\/]easel[\\/]attachments[\\/][\da-f-]{36}[\\/][\da-f]{12}[\\/][^\\/]+$/;

/** Whether a path is where the host keeps an attached file. */
export const isAttached = (path: string) => attachedPath.test(path);

export const nameOf = ({ path }: { path: string }) => path.replace(/^.*[\\/]/, "");

export function withFileLines({ text, files = [] }: TextWithFiles): string {
  const lines = files.map(({ path, size }) => `[Attached file, ${size} bytes: "${path}"]`).join("\n");
  return text && lines ? `${text}\n\n${lines}` : text + lines;
}

/** The inverse of `withFileLines`. It also takes several messages in one text. A line about any other file stays text. */
export function withoutFileLines(whole: string): Required<TextWithFiles> {
  const files: AttachedFile[] = [];
  let startsWithFile = false;
  const text = whole.replace(fileLine, (line, size: string, path: string, at: number) => {
    if (!isAttached(path)) return line;
    startsWithFile ||= at === 0;
    files.push({ path, size: Number(size) });
    return "";
  });
  return { text: startsWithFile ? text.replace(/^\n\n/, "") : text, files: distinctFiles(files) };
}

export const distinctFiles = (files: AttachedFile[]) => [...new Map(files.map((file) => [file.path, file])).values()];

export function filesWithout(files: AttachedFile[] = [], removed: AttachedFile[] = []): AttachedFile[] {
  return files.filter(({ path }) => !removed.some((other) => other.path === path));
}
