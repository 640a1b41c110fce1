import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { FooterData } from "../internals/footer-data.ts";

test("a footer's branch is read from HEAD, and git runs only for a reftable", async (t) => {
  const root = mkdtempSync(join(tmpdir(), "easel-footer-"));
  t.after(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries({
    "project/.git/HEAD": "ref: refs/heads/fix/login\n",
    "project/.git/worktrees/task/HEAD": `${"a".repeat(40)}\n`,
    "task/.git": "gitdir: ../project/.git/worktrees/task\n",
    "reftable/.git/HEAD": "ref: refs/heads/.invalid\n",
  })) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const exec = t.mock.fn(async () => ({ code: 0, stdout: "from-git\n" }));
  const branchIn = (folder) =>
    new Promise((resolve) => {
      const footer = new FooterData({ exec }, { cwd: join(root, folder) });
      footer.onBranchChange(() => resolve(footer.getGitBranch()));
      footer.getGitBranch();
    });

  assert.deepEqual([await branchIn("project/src"), await branchIn("task")], ["fix/login", "detached"]);
  assert.equal(exec.mock.callCount(), 0);
  assert.equal(await branchIn("reftable"), "from-git");
});
