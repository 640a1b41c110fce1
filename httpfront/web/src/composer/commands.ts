import type { Command } from "../api/chat";
import { api } from "../api/routes";
import { createSession, fork } from "../session/actions";
import { askBranch, askRename, sessionWords as t } from "../session/dialogs";
import { askModel, modelWords } from "./models";

interface PageCommand extends Command {
  run(sessionID: string, argument: string): Promise<unknown>;
}

/** Pi's built-in commands belong to its terminal, so the page has its own under the same names. */
export const pageCommands: PageCommand[] = [
  { name: "new", description: t.untitled, run: () => createSession() },
  { name: "model", description: modelWords.model, run: async (id) => askModel(async () => id) },
  { name: "compact", description: t.compact, run: api.compact },
  { name: "tree", description: t.branches, run: async (id) => askBranch(id) },
  { name: "fork", description: t.fork, run: (id) => fork(id) },
  {
    name: "name",
    description: t.rename,
    run: async (id, title) => (title ? api.rename(id, title) : askRename(await api.session(id))),
  },
];
