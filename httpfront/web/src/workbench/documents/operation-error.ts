/** An operation's failure, worded for the model. A surface's own errors may carry `code` and `index` too. */
export class OperationError extends Error {
  constructor(
    readonly code: "not-open" | "refused" | "conflict" | "unknown",
    message: string,
    readonly index?: number,
  ) {
    super(message);
  }
}

/** Surfaces are other people's code, and may throw anything. */
export const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error));
