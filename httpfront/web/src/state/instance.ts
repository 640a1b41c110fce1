import type { Instance } from "../api/chat";
import { api } from "../api/routes";
import { Mirror } from "./mirror";

export const instance = new Mirror<Instance>(
  async () => ({ value: await api.instance() }),
  (value, { type, properties }) => (type === "easel.terminal" ? { ...value, sessionId: properties.sessionID } : value),
);

export function folderName(directory: string): string {
  return directory.split(/[\\/]/).findLast(Boolean) ?? directory;
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => instance.value?.home ?? "~");
}
