import { createCanvas } from "@napi-rs/canvas";
import { GlobalWorkerOptions } from "pdfjs-dist/legacy/build/pdf.mjs";
import { onTestFinished, vi } from "vitest";
import type { SurfaceSelection, SurfaceView } from "../contract";
import { testDocument } from "../kit/testing";
import { openView } from "./view";

// In Node, PDF.js runs its worker's code in this thread, and draws on the canvas that it comes with.
GlobalWorkerOptions.workerSrc = "./pdf.worker.mjs";
vi.stubGlobal("document", { createElement: () => createCanvas(1, 1) });

/** A PDF's view without its screen, for tests. */
export async function testView(file: Uint8Array<ArrayBuffer>) {
  const document = { ...testDocument("/project/spec.pdf", ""), bytes: new Blob([file]) };
  let published: SurfaceSelection | null = null;
  const opened = await openView(document, (selection) => {
    published = selection;
  });
  const view = opened.view as Required<SurfaceView>;
  onTestFinished(() => view.unmount());

  async function select(...ids: string[]) {
    await view.focus(ids);
    if (!published) throw new Error(`${ids} selects nothing`);
    // An anchor is stored as JSON.
    return { selection: published, anchor: JSON.parse(JSON.stringify(view.anchor(published))) as unknown };
  }

  return {
    view,
    viewer: opened.viewer,
    published: () => published,
    select,
    /** The id of some words on a page. */
    async idOf(page: number, words: string) {
      const start = (await opened.viewer.pdf.text(page)).indexOf(words);
      if (start < 0) throw new Error(`page ${page} does not have "${words}"`);
      return `p${page}:${start}-${start + words.length}`;
    },
    async rewrite(next: Uint8Array<ArrayBuffer>) {
      document.bytes = new Blob([next]);
      await view.reload("");
    },
  };
}
