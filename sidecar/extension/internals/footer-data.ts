import type { ExtensionAPI, ExtensionContext, ReadonlyFooterDataProvider } from "@earendil-works/pi-coding-agent";

/** The branch is read again when a footer asks for it, but at most once in this many milliseconds. */
const BRANCH_INTERVAL = 2000;

/** What Pi gives a custom footer in a terminal. Pi does not export its own class. */
export class FooterData implements ReadonlyFooterDataProvider {
  private readonly statuses = new Map<string, string>();
  private readonly branchListeners = new Set<() => void>();
  private branch: string | null = null;
  private branchReadAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly pi: ExtensionAPI,
    private readonly ctx: ExtensionContext,
  ) {}

  setStatus(key: string, text: string | undefined): void {
    if (text) this.statuses.set(key, text);
    else this.statuses.delete(key);
  }

  getExtensionStatuses(): ReadonlyMap<string, string> {
    return this.statuses;
  }

  getAvailableProviderCount(): number {
    return new Set(this.ctx.modelRegistry.getAvailable().map(({ provider }) => provider)).size;
  }

  getGitBranch(): string | null {
    if (performance.now() - this.branchReadAt > BRANCH_INTERVAL) this.readBranch().catch(() => {}); // the last one stays
    return this.branch;
  }

  onBranchChange(listener: () => void): () => void {
    this.branchListeners.add(listener);
    return () => this.branchListeners.delete(listener);
  }

  private async readBranch(): Promise<void> {
    this.branchReadAt = performance.now();
    const { code, stdout } = await this.pi.exec("git", ["branch", "--show-current"], { cwd: this.ctx.cwd });
    const branch = code === 0 ? stdout.trim() || "detached" : null;
    if (branch === this.branch) return;
    this.branch = branch;
    for (const listener of this.branchListeners) listener();
  }
}
