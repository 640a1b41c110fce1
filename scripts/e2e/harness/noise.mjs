import { createHash } from "node:crypto";
import { crc32, deflateSync } from "node:zlib";

/** A square PNG that no format can compress well. It has three bytes for each pixel. */
export function noisePNG(side) {
  const chunk = (type, data) => {
    const framed = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
    framed.writeUInt32BE(data.length);
    framed.writeUInt32BE(crc32(framed.subarray(4, -4)), framed.length - 4);
    return framed;
  };
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 2, 0, 0, 0]); // RGB, with 8 bits each
  for (const at of [0, 4]) header.writeUInt32BE(side, at);
  const rowBytes = 1 + 3 * side;
  const rows = createHash("shake128", { outputLength: side * rowBytes }).digest();
  for (let at = 0; at < rows.length; at += rowBytes) rows[at] = 0; // no filter
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(rows, { level: 0 })),
    chunk("IEND", Buffer.alloc(0)),
  ]);
}
