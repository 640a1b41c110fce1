/** Finds the paths of files, and the URLs of local servers, in prose and in a program's output. Only their spelling tells, so that showing a text costs no request. */

const candidates = /https?:\/\/[^\s"'<>()]+|[\p{L}\p{N}_.@~+/-][\p{L}\p{N}_.@~+/:#-]*/gu;
const shape =
  /^((?:\.{0,2}\/)?(?:[^/:#]+\/)*)([^/:#]*\.([a-z]\w{0,9})|Makefile|Dockerfile)((?::\d+){1,2}(?:-\d+)?|#L\d+(?:-L?\d+)?)?/i;
const maxLength = 300;
const localURL = /^https?:\/\/(?:localhost|127\.0\.0\.1|0\.0\.0\.0):\d+(?:\/\S*[^.:])?\/?/;

/** Enough for a name without a folder, such as `main.go`, to be told from `console.log` or `example.com`. */
const extensions = new Set(
  `c cc cpp cs css csv dart ex exs excalidraw gif go h hpp html ipynb java jpeg jpg js json jsx kt lua md mjs php png py r
  rb rs scala scss sh sql svelte svg swift toml ts tsv tsx txt vue webp xml yaml yml zig`.split(/\s+/),
);

export interface FoundPath {
  start: number;
  /** The path, with its line if one follows. */
  target: string;
}

/** In prose, a bare name needs a line, since "Node.js" is no file. With `inCode` it does not. */
export function findPaths(text: string, inCode: boolean): FoundPath[] {
  return [...text.matchAll(candidates)].flatMap(({ 0: word, index: start }) => {
    const url = localURL.exec(word)?.[0];
    if (url) return { start, target: url };
    const [target = "", folder = "", , extension, line] = (word.length <= maxLength && shape.exec(word)) || [];
    const known = extension === undefined || extensions.has(extension.toLowerCase());
    // What follows may be the end of a sentence, or the text of a line that grep has found.
    const ends = /^(?:[.:-]*$|:)/.test(word.slice(target.length)) && !word.includes("://");
    const isPackage = /^(?:~|[^./][^/]*\.(?:com|org|net|io|dev)\/)/.test(folder);
    const likely = folder ? known || line || inCode : known && (line || inCode);
    return target && ends && likely && !isPackage ? { start, target } : [];
  });
}

/** The file that a Markdown link or image names, if it names one, with the line of a `#L12`. */
export function linkedPath(href: string): string | undefined {
  const path = href.replace(/^file:\/\//i, "").replace(/\?.*|#(?!L\d).*/, "");
  if (!path || /^(?:[a-z][a-z\d+-]*:(?!\d)|\/\/|#)/i.test(path)) return undefined;
  try {
    return decodeURI(path);
  } catch {
    return path; // a per cent sign that escapes nothing
  }
}
