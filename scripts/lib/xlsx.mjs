// Writes workbooks for tests and benchmarks, laid out as Excel's are.
import { crc32, deflateRawSync } from "node:zlib";

const main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const letters = (index) =>
  (index >= 26 ? letters(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));

/**
 * `sheets` maps each name to its rows, or to { rows, merges, hiddenRows, hidden, chart }. A cell is a value, or
 * { value, format, formula, shared }. A format is a pattern or the number of a built-in one. `settings` is XML for
 * workbook.xml, and `edit` may change the parts before they are packed.
 */
export function xlsx(sheets, { settings = "", edit = (parts) => parts } = {}) {
  const [strings, formats] = [new Map(), new Map([[0, 0]])];
  const indexIn = (table, key) => table.get(key) ?? table.set(key, table.size).get(key);

  function cellXml(cell, address) {
    const { value, format, formula, shared } = typeof cell === "object" ? cell : { value: cell };
    const isShared = typeof value === "string" && formula === undefined;
    const type = isShared ? "s" : { string: value?.[0] === "#" ? "e" : "str", boolean: "b" }[typeof value];
    const stored = isShared ? indexIn(strings, value) : typeof value === "boolean" ? Number(value) : value;
    const start = `<c r="${address}"${format ? ` s="${indexIn(formats, format)}"` : ""}${type ? ` t="${type}"` : ""}`;
    const sharing = shared === undefined ? "" : ` t="shared" si="${shared}"`;
    const content =
      (formula === undefined ? "" : `<f${sharing}>${escaped(formula)}</f>`) +
      (stored === undefined ? "" : `<v>${escaped(String(stored))}</v>`);
    return content ? `${start}>${content}</c>` : `${start}/>`;
  }

  function sheetXml({ rows = [], merges = [], hiddenRows = [], chart }) {
    if (chart) return `<chartsheet xmlns="${main}"/>`;
    const data = rows.map((cells, row) => {
      const content = cells.map((cell, column) => (cell === null ? "" : cellXml(cell, letters(column) + (row + 1))));
      return `<row r="${row + 1}"${hiddenRows.includes(row + 1) ? ' hidden="1"' : ""}>${content.join("")}</row>`;
    });
    const merged = merges.map((range) => `<mergeCell ref="${range}"/>`).join("");
    return `<worksheet xmlns="${main}"><sheetData>${data.join("")}</sheetData>${merged && `<mergeCells>${merged}</mergeCells>`}</worksheet>`;
  }

  const all = Object.entries(sheets).map(([name, sheet], at) => {
    const options = Array.isArray(sheet) ? { rows: sheet } : sheet;
    const kind = options.chart ? "chartsheet" : "worksheet";
    return { ...options, name, kind, path: `${kind}s/sheet${at + 1}.xml`, xml: sheetXml(options) };
  });
  const listed = all.map(
    ({ name, hidden }, at) =>
      `<sheet name="${escaped(name)}" sheetId="${at + 1}"${hidden ? ' state="hidden"' : ""} r:id="rId${at}"/>`,
  );
  const linked = [...all, { kind: "styles", path: "styles.xml" }, { kind: "sharedStrings", path: "sharedStrings.xml" }];
  const items = [...strings.keys()].map((text) => `<si><t xml:space="preserve">${escaped(text)}</t></si>`);
  return zip(
    edit({
      "[Content_Types].xml": contentTypes([{ kind: "sheet.main", path: "workbook.xml" }, ...linked]),
      "_rels/.rels": relationships([{ kind: "officeDocument", path: "xl/workbook.xml" }]),
      "xl/workbook.xml": `<workbook xmlns="${main}" xmlns:r="${office}"><sheets>${listed.join("")}</sheets>${settings}</workbook>`,
      "xl/_rels/workbook.xml.rels": relationships(linked),
      "xl/styles.xml": styles([...formats.keys()]),
      "xl/sharedStrings.xml": `<sst xmlns="${main}">${items.join("")}</sst>`,
      ...Object.fromEntries(all.map(({ path, xml }) => [`xl/${path}`, xml])),
    }),
  );
}

function contentTypes(parts) {
  const type = (kind) => `application/vnd.openxmlformats-officedocument.spreadsheetml.${kind}+xml`;
  const overrides = parts.map(({ kind, path }) => `<Override PartName="/xl/${path}" ContentType="${type(kind)}"/>`);
  const rels = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>';
  return `<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">${rels}${overrides.join("")}</Types>`;
}

function relationships(parts) {
  const each = parts.map(
    ({ kind, path }, at) => `<Relationship Id="rId${at}" Type="${office}/${kind}" Target="${path}"/>`,
  );
  return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${each.join("")}</Relationships>`;
}

function styles(formats) {
  const idOf = (format, at) => (typeof format === "number" ? format : 164 + at);
  const custom = formats.map((format, at) =>
    typeof format === "number" ? "" : `<numFmt numFmtId="${idOf(format, at)}" formatCode="${escaped(format)}"/>`,
  );
  const used = formats.map((format, at) => `<xf numFmtId="${idOf(format, at)}"/>`);
  return `<styleSheet xmlns="${main}"><numFmts>${custom.join("")}</numFmts><cellXfs>${used.join("")}</cellXfs></styleSheet>`;
}

/** Little-endian numbers, each given as [bytes, value]. */
function fields(...numbers) {
  return Buffer.concat(
    numbers.map(([size, value]) => {
      const bytes = Buffer.alloc(size);
      bytes.writeUIntLE(value, 0, size);
      return bytes;
    }),
  );
}

function zip(parts) {
  const [files, directory] = [[], []];
  let offset = 0;
  for (const [path, text] of Object.entries(parts)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(text)];
    const packed = deflateRawSync(plain);
    const sizes = fields([4, crc32(plain)], [4, packed.length], [4, plain.length], [2, name.length], [2, 0]);
    // Version 2.0, no flags, deflated, on the first day of 1980.
    const common = Buffer.concat([fields([2, 20], [2, 0], [2, 8], [2, 0], [2, 33]), sizes]);
    files.push(Buffer.concat([fields([4, 0x04034b50]), common, name, packed]));
    directory.push(
      Buffer.concat([fields([4, 0x02014b50], [2, 20]), common, Buffer.alloc(10), fields([4, offset]), name]),
    );
    offset += files.at(-1).length;
  }
  const [count, listing] = [[2, files.length], Buffer.concat(directory)];
  const end = fields([4, 0x06054b50], [4, 0], count, count, [4, listing.length], [4, offset], [2, 0]);
  return Buffer.concat([...files, listing, end]);
}
