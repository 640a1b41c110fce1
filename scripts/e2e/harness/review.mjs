// The review as a user handles it: receipts, Changes and the commit's dialog.
import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { PageDriver } from "./driver.mjs";
import { tool, until, World } from "./world.mjs";

export const editing = (path, ...pairs) =>
  tool("edit", { path, edits: pairs.map(([oldText, newText]) => ({ oldText, newText })) });

/** A repository with these files committed, a Pi in it, and a user at its page. */
export async function reviewer(t, files, options = {}) {
  const world = await World.for(t, { files, ...options });
  const git = (...words) => execFileSync("git", words, { cwd: world.project, env: world.env, encoding: "utf8" });
  git("init", "--quiet", "--initial-branch=main");
  git("config", "user.name", "User");
  git("config", "user.email", "user@example.com");
  world.commit();
  const pi = await world.rpc();
  const user = await new PageDriver(world, pi, await pi.page()).ready();
  await user.page.getByRole("button", { name: "main", exact: true }).waitFor();
  const hook = (name, script) => chmodSync(world.write(`.git/hooks/${name}`, `#!/bin/sh\n${script}\n`), 0o755);
  return { world, pi, user, git, hook, ...reviewIn(user.page) };
}

export function reviewIn(page) {
  const button = (name, within = page) => within.getByRole("button", { name, exact: true });
  const changes = page.locator(".changes:visible");
  const receipt = (hasText) => page.getByTestId("receipt").filter({ hasText });
  return {
    page,
    button,
    changes,
    receipt,
    dialog: page.getByRole("dialog"),
    /** Waits until a note's receipt has this status. */
    became: (comment, status) => receipt(comment).getByText(status, { exact: true }).waitFor(),
    async openChanges(summary) {
      await page.locator(".turn-changes", { hasText: summary }).last().click();
      await changes.locator(".editing-bar", { hasText: summary }).waitFor();
    },
    /** Scrolls the list of Changes to a file. */
    showFile: (name) => changes.getByRole("navigation").getByRole("button", { name }).click(),
    /** Waits for exactly these numbers on the sent notes in a document. */
    marks: (pane, ...numbers) =>
      until(async () => `${await pane.locator(".note-badge[data-sent=true]").allTextContents()}` === `${numbers}`),
  };
}
