import { api } from "../api/routes";
import type { Instance } from "../api/wire";
import { LiveQuery } from "./live-query";

export const instance = new LiveQuery<Instance>(
  async () => ({ value: await api.instance() }),
  (value, { type, properties }) => {
    if (type === "easel.update") return { ...value, updateWaiting: properties.waiting };
    const moved = type === "easel.terminal" && properties.previous === value.sessionId;
    return moved ? { ...value, sessionId: properties.sessionID } : value;
  },
);

/** The last `depth` names of a path. */
export function folderName(directory: string, depth = 1): string {
  return directory.split(/[\\/]/).filter(Boolean).slice(-depth).join("/") || directory;
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => instance.value?.home ?? "~");
}
