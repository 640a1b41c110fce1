import type { SentSelection } from "../../api/wire";
import { sourceFor } from "../documents/sources";
import { shownProject } from "../files/project";
import { focusElements } from "./focus";
import { publish, renew } from "./selections";
import { transcriptSource } from "./transcript";

/** Selects again what a message was sent with, so that the next one carries it. */
export async function reselect(selections: SentSelection[]): Promise<void> {
  for (const { surface, path, place, elements, content } of selections) {
    const session = sourceFor(path)?.sessionOf?.(path);
    // A fork cannot show its original's changes.
    const isElsewhere = session !== undefined && session !== shownProject.getState()?.sessionId;
    if (content && (surface === transcriptSource.id || isElsewhere)) {
      publish(transcriptSource.id, { resource: content.resource, elements: content.elements, facts: content.notes });
      renew(path);
    } else {
      await focusElements({ source: surface, document: path, place, elementIds: elements });
    }
  }
}
