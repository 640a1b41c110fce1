import type { Instance } from "../api/chat";
import { api } from "../api/routes";
import { Mirror } from "./mirror";

export const instance = new Mirror<Instance>(
  async () => ({ value: await api.instance() }),
  (value, { type, properties }) => (type === "easel.terminal" ? { ...value, sessionId: properties.sessionID } : value),
);

/** The last `depth` names of a path. */
export function folderName(directory: string, depth = 1): string {
  return directory.split(/[\\/]/).filter(Boolean).slice(-depth).join("/") || directory;
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => instance.value?.home ?? "~");
}
