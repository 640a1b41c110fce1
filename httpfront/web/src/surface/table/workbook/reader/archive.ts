/** A workbook is a ZIP archive of XML parts. */

import {
  BlobReader,
  TextReader,
  TextWriter,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from "@zip.js/zip.js/lib/zip-core-custom.js";
import { limits, Unreadable } from "./failure";

/** The text of each part, by its name. */
export type Parts = Map<string, string>;

/** Pictures, charts, comments and the like hang on these, and are never unpacked. */
const unshown =
  /(^|\/)(drawings|charts|theme|pivotCache|pivotTables|externalLinks|tables|\w+sheets\/_rels)\/|(calcChain|comments?\d+)\.xml$/i;

const compoundFileSignature = [0xd0, 0xcf, 0x11, 0xe0];

/** Unpacks the parts that cells are read from. Each must have the size and the checksum that the archive states. */
export async function unpack(file: Blob): Promise<Parts> {
  await refuseCompoundFile(file);
  const archive = new ZipReader(new BlobReader(file), { useWebWorkers: false, checkCrc32: true });
  const entries = (await archive.getEntries()).filter(
    ({ filename }) => /\.(xml|rels)$/i.test(filename) && !unshown.test(filename),
  );
  if (entries.some(({ encrypted }) => encrypted)) throw new Unreadable("protected");
  const size = entries.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, 0);
  if (size > limits.xmlBytes) throw new Unreadable("tooMuchXml");
  const parts: Parts = new Map();
  for (const entry of entries) if (!entry.directory) parts.set(entry.filename, await entry.getData(new TextWriter()));
  return parts;
}

/** Makes an archive again, without compression. */
export async function pack(parts: Parts): Promise<Uint8Array> {
  const archive = new ZipWriter(new Uint8ArrayWriter(), { useWebWorkers: false, level: 0, dataDescriptor: false });
  for (const [name, text] of parts) await archive.add(name, new TextReader(text));
  return archive.close();
}

/** Excel uses Microsoft's compound file format for a workbook with a password, and used it for all before 2007. */
async function refuseCompoundFile(file: Blob): Promise<void> {
  const start = new Uint8Array(await file.slice(0, compoundFileSignature.length).arrayBuffer());
  if (!compoundFileSignature.every((byte, at) => start[at] === byte)) return;
  const streamNames = new TextDecoder("utf-16le").decode(await file.arrayBuffer());
  throw new Unreadable(streamNames.includes("EncryptedPackage") ? "protected" : "oldFormat");
}
