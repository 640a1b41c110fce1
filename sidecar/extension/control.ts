import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { getSupportedThinkingLevels } from "@earendil-works/pi-ai";
import {
  type ExtensionAPI,
  type ExtensionCommandContext,
  type ExtensionContext,
  SessionManager,
} from "@earendil-works/pi-coding-agent";
import type { Link } from "./link.ts";
import { currentModel } from "./mirror.ts";
import type { Methods } from "./protocol.ts";

/** Pi forgets a move in the tree unless an entry follows it. bridge/history reads this one. */
const MOVE = "easel-move";

/** The sidecar's requests, but for sending: each is one call of Pi's. */
export function controls(pi: ExtensionAPI, ctx: ExtensionContext, link: Link): Omit<Methods, "sendUserMessage"> {
  /** Only a command may switch or navigate, so this runs the work inside one of ours. */
  const asCommand = (work: (command: ExtensionCommandContext) => Promise<{ cancelled: boolean }>): Promise<void> =>
    new Promise((resolve, reject) => {
      const id = randomUUID();
      link.errands.set(id, (command) =>
        work(command).then(
          ({ cancelled }) => (cancelled ? reject(new Error("Another extension refused.")) : resolve()),
          reject,
        ),
      );
      pi.sendUserMessage(`/easel ${id}`, { expandPromptTemplates: true });
    });

  const savedFile = (): string => {
    const file = ctx.sessionManager.getSessionFile();
    if (!file || !existsSync(file)) throw new Error("This session is not saved in a file.");
    return file;
  };

  return {
    "session/sync": () => {},
    "session/rename": ({ name }) => pi.setSessionName(name),
    "session/warn": ({ message }) => ctx.ui.notify(`Easel: ${message}`, "warning"),

    "session/abort": ({ keepEditor }) => {
      const draft = keepEditor && ctx.hasPendingMessages() && ctx.mode === "tui" ? ctx.ui.getEditorText() : undefined;
      ctx.abort();
      if (draft !== undefined) ctx.ui.setEditorText(draft);
    },

    "session/configure": async ({ model: choice, thinking }) => {
      if (choice) {
        const { providerID, modelID } = choice;
        const model = providerID
          ? ctx.modelRegistry.find(providerID, modelID)
          : ctx.modelRegistry.getAvailable().find(({ id }) => id === modelID);
        if (!model) throw new Error(`Pi has no model ${providerID}/${modelID}.`);
        if (!(await pi.setModel(model))) throw new Error(`Pi has no API key for ${model.provider}.`);
      }
      if (!thinking || thinking === "default") return;
      const levels = ctx.model ? getSupportedThinkingLevels(ctx.model) : [];
      const level = levels.find((known) => known === thinking);
      if (!level) throw new Error(`This model's thinking levels are: ${levels.join(", ")}.`);
      pi.setThinkingLevel(level);
    },

    "session/compact": ({ instructions }) =>
      new Promise((resolve, onError) =>
        ctx.compact({ customInstructions: instructions, onComplete: () => resolve(), onError }),
      ),

    "session/navigate": ({ entryId, revert, from }) =>
      asCommand(async (command) => {
        if (revert && !from) {
          // Undoing returns to this entry. To a prompt, Pi would go to just before it.
          pi.appendEntry(MOVE, {});
          from = ctx.sessionManager.getLeafId() ?? undefined;
        }
        const draft = ctx.ui.getEditorText();
        const result = await command.navigateTree(entryId);
        if (!result.cancelled) pi.appendEntry(MOVE, { revert, from });
        if (ctx.mode === "tui" && !draft) ctx.ui.setEditorText(""); // the prompt goes back to the page, not here
        return result;
      }),

    // Not ctx.fork, which would switch this Pi to the fork.
    "session/fork": ({ leafId }) => {
      const copy = SessionManager.open(savedFile(), ctx.sessionManager.getSessionDir(), ctx.cwd);
      const file = copy.createBranchedSession(leafId);
      return { file: file && existsSync(file) ? file : undefined };
    },

    "session/reopen": () => asCommand(async (command) => command.switchSession(savedFile())),

    "session/leave": ({ reason }) =>
      asCommand((command) =>
        command.newSession({
          withSession: async ({ ui }) =>
            ui.notify(`Easel: ${reason}. Nothing was written; this is a new session.`, "warning"),
        }),
      ),

    "catalog/list": () => ({
      current: currentModel(ctx),
      models: ctx.modelRegistry.getAvailable().map((model) => ({
        id: model.id,
        name: model.name,
        provider: model.provider,
        providerName: ctx.modelRegistry.getProviderDisplayName(model.provider),
        api: model.api,
        contextWindow: model.contextWindow,
        maxTokens: model.maxTokens,
        reasoning: model.reasoning,
        images: model.input.includes("image"),
        thinkingLevels: getSupportedThinkingLevels(model),
        cost: model.cost,
      })),
      tools: pi.getAllTools().map(({ name, description, parameters }) => ({ name, description, parameters })),
      commands: pi
        .getCommands()
        .filter(({ name }) => name !== "easel")
        .map(({ name, description = "", source, sourceInfo: { path, scope } }) => ({
          name,
          description,
          source,
          path,
          scope,
        })),
    }),
  };
}
