import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { Turn } from "./protocol.ts";

/** The type of the message that carries a selection where there is no message of the user's to carry it. */
export const SELECTION_TYPE = "surface-selection";

/** What bridge/surface/prestep.go stores with a message. */
interface StoredDetail {
  selections?: { path: string; snapshot?: boolean }[];
}

/** Describes the latest input that the model has got. One that is still queued is not in the branch yet. */
export function currentTurn(ctx: ExtensionContext): Turn | undefined {
  for (const entry of ctx.sessionManager.getBranch().toReversed()) {
    if (entry.type === "message" && entry.message.role === "user") {
      return turnOf(entry.message.timestamp, (entry.message as { easelSelection?: StoredDetail }).easelSelection);
    }
    if (entry.type === "custom_message" && entry.customType === SELECTION_TYPE) {
      return turnOf(Date.parse(entry.timestamp), entry.details as StoredDetail | undefined);
    }
  }
  return undefined;
}

function turnOf(began: number, detail: StoredDetail | undefined): Turn {
  return { began, selected: detail?.selections?.filter(({ snapshot }) => !snapshot).map(({ path }) => path) };
}
