import { isPicturePath } from "../paths";
import type { Call } from "./call";
import { withContents } from "./nesting";
import { flag, names, read, required, text } from "./payload";

export function exportPicture(call: Call, payload: Record<string, unknown>): void {
  const fields = read(payload, { path: text, ids: names, replace: flag });
  const path = required(fields.path, "path");
  if (!isPicturePath(path)) throw new Error("path must end in .svg or .png");
  if (call.all().length === 0) throw new Error("the drawing is empty");
  const ids =
    fields.ids &&
    withContents(
      call,
      fields.ids.flatMap((id) => call.unit(id)),
    ).map(({ id }) => id);
  call.exports.push({ path, ids, index: call.index });
}
