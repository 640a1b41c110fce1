// Writes small PDFs for tests and benchmarks.

const literal = (text) => `(${text.replace(/[\\()]/g, "\\$&")})`;

/**
 * A page is its lines of text, or `{lines, top, drawing, entries}`: `top` is the first line's distance from the top edge,
 * `drawing` has further operators, and `entries` more of its dictionary. A page is 612 by 792 points, and its text is
 * 12-point Helvetica, 72 points from the left, with a line every 16. Page N is object `2N + 2`, counting from 1.
 * `catalog` and `trailer` have more entries of those dictionaries.
 */
export function pdfOf(pages, { catalog = "", trailer = "" } = {}) {
  const kids = pages.map((_, index) => `${2 * index + 4} 0 R`).join(" ");
  const objects = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Count ${pages.length} /Kids [${kids}] /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ...pages.flatMap((page, index) => {
      const { lines = [], top = 72, drawing = "", entries = "" } = Array.isArray(page) ? { lines: page } : page;
      const text = lines.map((line) => `${literal(line)} Tj T*`).join("\n");
      const content = `q ${drawing} Q BT /F 12 Tf 16 TL 72 ${792 - top} Td\n${text}\nET`;
      return [
        `<< /Type /Page /Parent 2 0 R /Contents ${2 * index + 5} 0 R ${entries} >>`,
        `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
      ];
    }),
  ];
  let file = "%PDF-1.7\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, "latin1");
}

/** A PDF that asks for a password. None opens it. */
export function protectedPdf() {
  const key = `<${"ab".repeat(32)}>`;
  const trailer = `/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`;
  return pdfOf([["Secret"]], { trailer });
}

/** The entry for a page whose links, each `[rectangle, action]`, lie over its text. */
export const linking = (...links) =>
  `/Annots [${links.map(([rect, action]) => `<< /Type /Annot /Subtype /Link /Border [0 0 0] /Rect [${rect}] ${action} >>`).join(" ")}]`;
