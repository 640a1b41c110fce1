/** The sidecar answered with an error; the message names the cause. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** Names the error, in any language. */
    readonly code?: string,
    /** The session that the request was about, if any. */
    readonly session?: string,
    /** The value that the words for `code` name, such as a limit. */
    readonly detail?: string,
  ) {
    super(message);
  }
}

export const isUnauthorized = (error: unknown) => error instanceof ApiError && error.status === 401;

/** Whether the host itself answered with an error. After any other failure it may have done what was asked. */
export const isRefusal = (error: unknown) => error instanceof ApiError && error.status < 502;

/** Fetches, and throws an {@link ApiError} unless the status is below 400. */
export async function fetchOrThrow(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(path, init);
  if (response.status < 400) return response;
  const body: { error?: string; code?: string; detail?: string } = await response.json().catch(() => ({}));
  const session = /^(?:\/api\/easel)?\/session\/([\w.-]+)(?:[/?]|$)/.exec(path)?.[1];
  throw new ApiError(
    response.status,
    body.error ?? `${response.status} ${response.statusText}`,
    body.code,
    session,
    body.detail,
  );
}
