import { isObject } from "../kit/operations";
import { type Cell, rawOutputs, textOf } from "./cell";
import { latexAsMarkdown } from "./maths";

export type Output =
  | { kind: "stdout" | "stderr"; text: string }
  | { kind: "error"; summary: string; text: string }
  | { kind: "result"; data: Bundle };

/** One value in several forms, by MIME type. */
export type Bundle = Record<string, string | undefined>;

export interface Picture {
  mime: (typeof pictureTypes)[number];
  /** Base64, or for SVG its text. */
  data: string;
}

const pictureTypes = ["image/png", "image/jpeg", "image/gif", "image/webp", "image/svg+xml"] as const;

/** Neighbouring pieces of one stream are joined, as Jupyter shows them. */
export function outputsOf(cell: Cell): Output[] {
  const outputs: Output[] = [];
  for (const output of rawOutputs(cell).filter(isObject).map(readOutput)) {
    const last = outputs.at(-1);
    if ((output.kind === "stdout" || output.kind === "stderr") && last?.kind === output.kind) last.text += output.text;
    else outputs.push(output);
  }
  return outputs;
}

function readOutput({
  output_type: type,
  name,
  text,
  ename,
  evalue,
  traceback,
  data,
}: Record<string, unknown>): Output {
  if (type === "stream") return { kind: name === "stderr" ? "stderr" : "stdout", text: textOf(text) ?? "" };
  if (type !== "error") return { kind: "result", data: readBundle(data) };
  const summary = `${textOf(ename) ?? ""}: ${textOf(evalue) ?? ""}`;
  return { kind: "error", summary, text: (Array.isArray(traceback) && traceback.map(textOf).join("\n")) || summary };
}

function readBundle(data: unknown): Bundle {
  const forms = Object.entries(isObject(data) ? data : {});
  return Object.fromEntries(
    forms.map(([mime, value]) => [mime, /[/+.]json$/.test(mime) ? JSON.stringify(value, null, 2) : textOf(value)]),
  );
}

/** The form of a value that is Markdown, perhaps with maths. */
export function proseOf({ "text/markdown": markdown, "text/latex": latex }: Bundle): string | undefined {
  return markdown ?? (latex && latexAsMarkdown(latex));
}

export function pictureOf(bundle: Bundle): Picture | undefined {
  const mime = pictureTypes.find((type) => bundle[type]);
  const data = mime && bundle[mime];
  return mime && data ? { mime, data: mime === "image/svg+xml" ? data : data.replace(/\s/g, "") } : undefined;
}

export function pictureUrl({ mime, data }: Picture): string {
  if (mime !== "image/svg+xml") return `data:${mime};base64,${data}`;
  // In an attachment, SVG may be base64 like any other image.
  if (!data.includes("<")) return `data:${mime};base64,${data.replace(/\s/g, "")}`;
  return `data:${mime},${encodeURIComponent(data.toWellFormed()).replace(/[()']/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}`;
}

/** The pictures that are pasted into a Markdown cell, by name. */
export function attachmentsOf({ type, stored: { json } }: Cell): Map<string, Picture> {
  const entries = Object.entries(type === "markdown" && isObject(json.attachments) ? json.attachments : {});
  return new Map(
    entries.flatMap(([name, data]) => {
      const picture = pictureOf(readBundle(data));
      return picture ? [[name, picture] as const] : [];
    }),
  );
}
