// The legacy build brings what Safari and the older browsers that Easel supports lack.
import { GlobalWorkerOptions, getDocument, VerbosityLevel, version } from "pdfjs-dist/legacy/build/pdf.mjs";
import workerUrl from "pdfjs-dist/legacy/build/pdf.worker.min.mjs?url";
import { t } from "../../ui/i18n";
import { Pdf } from "./pdf";

export const maxPages = 20_000;

/** The header of a PDF is within this many bytes of its start. */
const headerReach = 1024;

/** plugins/pdfjs-offline.ts puts the files here. */
const assets = `/assets/pdfjs-${version}`;

// Outside a browser, PDF.js finds its worker by itself.
GlobalWorkerOptions.workerSrc ||= workerUrl;

/**
 * Rejects with the reason, in the user's words. The document's scripts never run, since PDF.js needs its sandbox for them,
 * and that is not part of Easel.
 */
export async function openPdf(file: Blob = new Blob()): Promise<Pdf> {
  const loading = getDocument({
    data: await file.arrayBuffer(),
    cMapUrl: `${assets}/cmaps/`,
    standardFontDataUrl: `${assets}/standard_fonts/`,
    wasmUrl: `${assets}/wasm/`,
    useWasm: false,
    useSystemFonts: true,
    verbosity: VerbosityLevel.ERRORS,
  });
  try {
    const document = await loading.promise.catch((error) => explainFailure(error, file));
    if (document.numPages === 0) throw new Error(t.pdf.damaged);
    if (document.numPages > maxPages) throw new Error(t.pdf.tooManyPages(document.numPages, maxPages));
    return new Pdf(document, await document.getPageLabels().catch(() => null));
  } catch (error) {
    void loading.destroy();
    throw error;
  }
}

async function explainFailure(error: Error, file: Blob): Promise<never> {
  // Encryption for a certificate has no error of its own.
  if (error.name === "PasswordException" || /encryption/.test(error.message)) throw new Error(t.pdf.protected);
  // PDF.js gives one of these names to whatever goes wrong while it parses. Another error is not the file's fault.
  if (!["InvalidPDFException", "UnknownErrorException"].includes(error.name)) throw error;
  const start = await file.slice(0, headerReach).text();
  throw new Error(start.includes("%PDF-") ? t.pdf.damaged : t.pdf.notPdf);
}
