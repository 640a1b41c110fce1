/** Shortens text for the model, and says so. It keeps both ends, since a traceback or a log ends with its point. */
export function excerpt(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  return `${text.slice(0, half)}[… ${text.length - 2 * half} characters cut …]${text.slice(-half)}`.toWellFormed();
}

/** One short line for the chip's list. */
export function preview(text: string): string {
  return text.slice(0, 400).trim().replace(/\s+/g, " ").slice(0, 80).toWellFormed();
}

export function fileName(path: string): string {
  return path.replace(/^.*[\\/]/, "");
}

/** The name of a document in the chip and the mention. */
export function displayName(path: string): string {
  return fileName(path).replace(/(?<=.)\.[^.]*$/, "");
}

const utf8 = new TextEncoder();

/** The size of a value in the model's text. */
export function bytesOf(value: unknown): number {
  return utf8.encode(JSON.stringify(value)).length;
}

/** Bytes of rows, below the host's own limits, so that everything that counts as seen is also delivered. */
export const budgets = { selection: 12_000, page: 45_000 };
