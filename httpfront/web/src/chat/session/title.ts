import type { Session } from "../../api/wire";
import { t } from "../../ui/i18n";

/** The server's title for a session with neither a name nor a prompt. */
const untitled = "New session";

/** For a list, where a session that has only a draft goes by how that begins. */
export const rowTitleOf = (session: Session) => (session.title === untitled && session.draft) || titleOf(session);

export function titleOf({ title }: Session): string {
  return title === untitled ? t.session.new : title;
}
