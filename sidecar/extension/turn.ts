import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Turn } from "./protocol.ts";

/** The type of the message that carries a selection where there is no message of the user's to carry it. */
export const SELECTION_TYPE = "surface-selection";

/** What bridge/surface/prestep.go stores with a message. */
interface StoredDetail {
  selections?: { path: string; snapshot?: boolean }[];
}

const editingTools = ["edit", "write", "bash", "powershell", "codemode"];

/** Describes the latest input that the model has got. One that is still queued is not in the branch yet. */
export function currentTurn(ctx: ExtensionContext): Turn | undefined {
  let edited: number | undefined;
  for (const entry of ctx.sessionManager.getBranch().toReversed()) {
    if (entry.type === "message" && entry.message.role === "toolResult") {
      if (editingTools.includes(entry.message.toolName)) edited ??= entry.message.timestamp;
    } else if (entry.type === "message" && entry.message.role === "user") {
      const { timestamp, easelSelection } = entry.message as { timestamp: number; easelSelection?: StoredDetail };
      return { began: timestamp, selected: selectedIn(easelSelection), edited };
    } else if (entry.type === "custom_message" && entry.customType === SELECTION_TYPE) {
      const selected = selectedIn(entry.details as StoredDetail | undefined);
      return { began: Date.parse(entry.timestamp), selected, edited };
    }
  }
  return undefined;
}

const selectedIn = (detail: StoredDetail | undefined): string[] | undefined =>
  detail?.selections?.filter(({ snapshot }) => !snapshot).map(({ path }) => path);
