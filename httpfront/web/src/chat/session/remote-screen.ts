import { ApiError } from "../../api/http";
import { api } from "../../api/routes";
import type { Question } from "../../api/wire";
import { LiveQuery } from "../../state/live-query";
import { report } from "../../state/notices";

/** The host takes no more in one request. */
const maxKeys = 1000;

/** Another extension's terminal component: lines out, and keys in. */
export class RemoteScreen {
  readonly lines: LiveQuery<string[]>;
  private columns = 0;
  private waiting: string[] = [];
  private sending = false;

  constructor(private readonly question: Pick<Question, "id" | "sessionID">) {
    this.lines = new LiveQuery(
      () => api.screen(question.sessionID, question.id, this.columns),
      (lines, { type, properties }) =>
        type === "easel.screen" && properties.requestID === question.id ? properties.lines : lines,
    );
  }

  resize(columns: number): void {
    if (columns === this.columns) return;
    this.columns = columns;
    void this.lines.refresh();
  }

  /** One request is under way at a time, so that the keys arrive in order. */
  press(...keys: string[]): void {
    this.waiting.push(...keys);
    if (!this.sending) void this.send();
  }

  private async send(): Promise<void> {
    this.sending = true;
    try {
      while (this.waiting.length > 0)
        await api.press(this.question.sessionID, this.question.id, this.waiting.splice(0, maxKeys));
    } catch (error) {
      this.waiting = []; // the user meant them for a state that the screen has not reached
      const hasClosed = error instanceof ApiError && error.status === 404;
      if (!hasClosed) report(error);
    } finally {
      this.sending = false;
    }
  }
}
