import type { MessageInfo } from "../../api/wire";
import { sourceFor } from "../documents/sources";
import { shownProject } from "../files/project";
import { focusMention } from "./focus";
import { publish, renew } from "./selections";
import { transcriptSource } from "./transcript";

/** Selects again what a message was sent with, but for its notes, so that the next one carries it. */
export async function reselect({ id, selections = [] }: MessageInfo): Promise<void> {
  for (const mention of selections.filter(({ note }) => !note)) {
    const { surface, path, content } = mention;
    const session = sourceFor(path)?.sessionOf?.(path);
    // A fork cannot show its original's changes.
    const isElsewhere = session !== undefined && session !== shownProject.getState()?.sessionId;
    if (content && (surface === transcriptSource.id || isElsewhere)) {
      publish(transcriptSource.id, { resource: content.resource, elements: content.elements, facts: content.notes });
      renew(path);
    } else {
      await focusMention(id, mention);
    }
  }
}
