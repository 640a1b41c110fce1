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
