const pauseMs = 400;
const longestWaitMs = 5000;

/** Decides when a document is saved. */
export class SaveTimer {
  private failures = 0;
  private deadline: number | undefined;
  private timer: number | undefined;

  constructor(private readonly save: () => void) {}

  /** A save follows a pause in the editing, but is not put off for ever by someone who never pauses. */
  edited(): void {
    this.deadline ??= Date.now() + longestWaitMs;
    this.saveAfter(Math.min(pauseMs, this.deadline - Date.now()));
  }

  failed(): void {
    this.saveAfter(Math.min(500 * 2 ** ++this.failures, 15_000));
  }

  succeeded(): void {
    this.failures = 0;
  }

  saveAfter(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.save, ms);
  }

  cancel(): void {
    clearTimeout(this.timer);
    this.deadline = undefined;
  }
}
