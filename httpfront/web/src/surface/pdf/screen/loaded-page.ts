import type { PDFPageProxy } from "pdfjs-dist";
import type { Size } from "../../kit/region";
import type { Pdf } from "../pdf";

/** A page of one version of the file. */
export interface LoadedPage {
  pdf: Pdf;
  proxy: PDFPageProxy;
  size: Size;
}
