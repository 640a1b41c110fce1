import type { KernelChoice, KernelState, RunRequest } from "../../api/wire";
import type { SurfaceBridge } from "../contract";
import { Store } from "../kit/store";
import { hasTag } from "./cell";
import { KernelRoutes } from "./kernel-routes";
import type { Notebook } from "./notebook";
import { type Progress, Runs } from "./runs";

export interface KernelView extends Pick<KernelState, "status" | "kernel" | "problem" | "prompt"> {
  /** By cell. */
  progress: ReadonlyMap<number, Progress>;
  /** The kernel that a run would start. */
  next?: KernelChoice;
  /** The user's requests that wait for consent to a kernel which came with the project. */
  waiting?: { choice: KernelChoice; requests: RunRequest[] };
}

/**
 * Every view of a notebook shows its runs, but one should save them, or each would reload what another wrote. The
 * first whose delay ends does so: the one being typed in, then the one that asked for a run, then any.
 */
const saveDelayMs = { typing: 0, asked: 300, other: 1500 };
const retryMs = 2000;
/** While output keeps coming, the pause between two fetches grows to this. */
const longestPauseMs = 250;

/** A notebook's kernel, which the sidecar runs and every view of that notebook shares. */
export class Kernel extends Store<KernelView> {
  readonly routes: KernelRoutes;
  readonly runs: Runs;
  private readonly unsubscribe: () => void;
  private cursor = "";
  private lastFetch: Promise<unknown> = Promise.resolve();
  private lastSubmit: Promise<unknown> = Promise.resolve();
  private outdated = false;
  private following = false;
  /** The runs that the user has asked for in this view. */
  private readonly asked = new Set<string>();
  private saveTimer: ReturnType<typeof setTimeout> | undefined;
  private closed = false;

  constructor(
    private readonly notebook: Notebook,
    bridge: Pick<SurfaceBridge, "request" | "subscribe">,
  ) {
    super({ status: "off", progress: new Map() });
    const { document } = notebook;
    this.routes = new KernelRoutes(bridge, document);
    this.runs = new Runs(notebook);
    this.unsubscribe = bridge.subscribe(({ type, properties }) => {
      if (type === "server.connected" || (type === "easel.kernel" && properties.path === document.path)) this.follow();
    });
    this.follow();
    this.choices().catch(() => {}); // it only labels a button
  }

  /** The indexes of the cells that a run of the whole notebook takes, as `jupyter execute` does. */
  get allCells(): number[] {
    return this.notebook.get().cells.flatMap((cell, index) => (hasTag(cell, "skip-execution") ? [] : index));
  }

  /** What the sidecar needs to run the cells at these indexes. */
  plan(indexes: number[], restart = false): RunRequest {
    return { ...this.notebook.get().file.declared, cells: this.runs.plan(indexes), restart };
  }

  /** As in Jupyter, running a blank cell clears it. */
  run(indexes: number[], restart = false): void {
    const { cells } = this.notebook.get();
    this.notebook.clearOutputs(indexes.filter((index) => !cells[index]?.source.trim()));
    const request = this.plan(indexes, restart);
    if (request.cells.length > 0 || restart) this.submit(request);
  }

  /** Answers the question about a project's own kernel. */
  consent(allow: boolean): void {
    const requests = this.get().waiting?.requests ?? [];
    this.set({ waiting: undefined });
    for (const request of allow ? requests : []) this.submit({ ...request, allow });
  }

  wasAskedHere(runId: string): boolean {
    return this.asked.has(runId);
  }

  interrupt(): void {
    // It must not overtake the run that it is meant for.
    this.inOrder(() => this.routes.command("interrupt"));
  }

  async choices(): Promise<KernelChoice[]> {
    const choices = await this.routes.choices(this.notebook.get().file.declared);
    this.set({ next: choices[0] });
    return choices;
  }

  /** The kernels for the notebook's language, and then the others. */
  async allChoices(): Promise<KernelChoice[]> {
    const [fitting, all] = await Promise.all([this.choices(), this.routes.choices({})]);
    return [...fitting, ...all.filter(({ id }) => !fitting.some((choice) => choice.id === id))];
  }

  async choose(choice: KernelChoice): Promise<void> {
    await this.routes.command("choose", { id: choice.id });
    this.notebook.declareKernel(choice);
    this.set({ next: choice, waiting: undefined });
  }

  /** Shows other text of the notebook, with the outputs that it does not have yet. */
  reload(text: string): void {
    const { cells } = this.notebook.get();
    this.notebook.reload(text);
    this.runs.followReload(cells);
    this.set({ progress: this.runs.progress });
    this.recordKernel();
  }

  /** The text to save. The sidecar is told where the runs' cells are in it, for the views that will load that text. */
  serialize(): string {
    const anchors = this.runs.movedAnchors();
    if (Object.keys(anchors).length > 0) this.sendAnchors(anchors);
    return this.notebook.serialize();
  }

  /** Resolves once the outputs of every run that is over are in the file. */
  async saveOutputs(): Promise<void> {
    await this.fetchState();
    if (!this.runs.hasUnsaved || this.closed) return;
    const { cursor } = this;
    await this.notebook.document.save(this.runs.unsavedAuthor);
    await this.routes.command("saved", { cursor });
    await this.fetchState();
  }

  close(): void {
    this.closed = true;
    this.unsubscribe();
    clearTimeout(this.saveTimer);
  }

  private submit(request: RunRequest): void {
    for (const { runId } of request.cells) this.asked.add(runId);
    this.inOrder(async () => {
      const { needsConsent: choice } = await this.routes.run(request);
      if (choice) this.set({ waiting: { choice, requests: [...(this.get().waiting?.requests ?? []), request] } });
    });
  }

  private sendAnchors(anchors: ReturnType<Runs["movedAnchors"]>): void {
    this.inOrder(() =>
      this.routes.command("anchor", { anchors }).then(
        () => this.runs.setAnchors(anchors),
        () => {}, // the next save sends them again
      ),
    );
  }

  /** A notebook that names no kernel gets the one that ran it, in the same save as the outputs. */
  private recordKernel(): void {
    const { kernel } = this.get();
    if (kernel && this.runs.hasUnsaved) this.notebook.recordKernel(kernel);
  }

  private inOrder(send: () => Promise<void>): void {
    this.lastSubmit = this.lastSubmit.then(send).catch(reportError);
  }

  private follow(): void {
    this.outdated = true;
    if (!this.following) void this.catchUp();
  }

  private async catchUp(): Promise<void> {
    this.following = true;
    const began = performance.now();
    while (this.outdated && !this.closed) {
      this.outdated = false;
      try {
        await this.fetchState();
        const busyMs = performance.now() - began;
        if (this.outdated && busyMs > longestPauseMs) await pause(Math.min(busyMs / 10, longestPauseMs));
      } catch {
        // The page says when the sidecar cannot be reached.
        this.outdated = true;
        await pause(retryMs);
      }
    }
    this.following = false;
  }

  /** Each answer continues the one before it, so they are fetched one at a time. */
  private fetchState(): Promise<void> {
    const fetched = this.lastFetch.then(async () => this.receive(await this.routes.state(this.cursor)));
    this.lastFetch = fetched.catch(() => {});
    return fetched;
  }

  private receive(state: KernelState): void {
    if (this.closed) return;
    const { cursor, status, kernel, problem, prompt, runs } = state;
    this.cursor = cursor;
    this.runs.receive(state);
    this.set({ status, kernel, problem, prompt, progress: this.runs.progress, next: kernel ?? this.get().next });
    this.recordKernel();
    const { typing, asked, other } = saveDelayMs;
    this.saveAfter(this.notebook.isTyping ? typing : runs.some(({ runId }) => this.asked.has(runId)) ? asked : other);
    for (const { runId, saved, status } of runs) if (saved || status === "dropped") this.asked.delete(runId);
  }

  private saveAfter(ms: number): void {
    if (this.saveTimer !== undefined || !this.runs.hasUnsaved || this.closed) return;
    this.saveTimer = setTimeout(async () => {
      // The document shows why it cannot be saved, and the sidecar keeps the outputs meanwhile.
      const delay = await this.saveOutputs().then(
        () => saveDelayMs.asked,
        () => retryMs,
      );
      this.saveTimer = undefined;
      this.saveAfter(delay);
    }, ms);
  }
}

const pause = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
