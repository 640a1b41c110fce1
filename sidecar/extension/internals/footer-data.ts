import { readFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import type { ExtensionAPI, ExtensionContext, ReadonlyFooterDataProvider } from "@earendil-works/pi-coding-agent";

/** The branch is read again when a footer asks for it, but at most once in this many milliseconds. */
const BRANCH_INTERVAL = 2000;

/** What HEAD names in a repository that keeps its refs in a reftable, which only git can read. */
const REFTABLE_BRANCH = ".invalid";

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
    const branch = await this.findBranch();
    if (branch === this.branch) return;
    this.branch = branch;
    for (const listener of this.branchListeners) listener();
  }

  /** Like Pi, it reads HEAD where it can, since on a Mac without the developer tools git opens an installer. */
  private async findBranch(): Promise<string | null> {
    const head = await readHead(this.ctx.cwd);
    if (head === undefined) return null;
    const branch = /^ref: refs\/heads\/(.+)/.exec(head)?.[1] ?? "detached";
    if (branch !== REFTABLE_BRANCH) return branch;
    const { code, stdout } = await this.pi.exec("git", ["branch", "--show-current"], { cwd: this.ctx.cwd });
    return code === 0 ? stdout.trim() || "detached" : null;
  }
}

/** The HEAD file of the repository that a folder is in. A worktree's `.git` is a file that names its folder. */
async function readHead(dir: string): Promise<string | undefined> {
  const read = (path: string) => readFile(path, "utf8").catch(() => undefined);
  const gitDir = /^gitdir: (.+)/.exec((await read(join(dir, ".git"))) ?? "")?.[1] ?? ".git";
  const head = await read(resolve(dir, gitDir, "HEAD"));
  return head ?? (dirname(dir) === dir ? undefined : readHead(dirname(dir)));
}
