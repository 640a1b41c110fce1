import type {
  CodeCompletion,
  DeclaredKernel,
  KernelChoice,
  KernelState,
  RunRequest,
  RunSubmitted,
} from "../../api/wire";
import type { SurfaceBridge, SurfaceDocument } from "../contract";

/** Longer than the sidecar waits for a completion. Without a limit, one lost request would stop all updates. */
const timeoutMs = 60_000;

/** The sidecar's routes for one notebook's kernel. */
export class KernelRoutes {
  constructor(
    private readonly bridge: Pick<SurfaceBridge, "request">,
    private readonly document: SurfaceDocument,
  ) {}

  state(cursor: string): Promise<KernelState> {
    return this.call("", { cursor });
  }

  choices({ language = "", kernelName = "" }: DeclaredKernel): Promise<KernelChoice[]> {
    return this.call("/choices", { language, kernelName });
  }

  run(request: RunRequest): Promise<RunSubmitted> {
    return this.call("/run", {}, request);
  }

  /** `cursor` counts code points, as the answer does. */
  complete(code: string, cursor: number): Promise<CodeCompletion> {
    return this.call("/complete", {}, { code, cursor });
  }

  async command(
    name: "interrupt" | "shutdown" | "choose" | "input" | "saved" | "anchor",
    body: object = {},
  ): Promise<void> {
    await this.call(`/${name}`, {}, body);
  }

  private async call<T>(route: string, query: Record<string, string>, body?: object): Promise<T> {
    const { sessionId, path } = this.document;
    const url = `/api/easel/session/${encodeURIComponent(sessionId)}/kernel${route}?${new URLSearchParams({ path, ...query })}`;
    const post = body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    };
    return (await this.bridge.request(url, { ...post, signal: AbortSignal.timeout(timeoutMs) })).json();
  }
}
