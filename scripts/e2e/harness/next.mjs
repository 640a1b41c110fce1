import { symlinkSync } from "node:fs";
import { join, parse } from "node:path";
import { freePort } from "./vite.mjs";
import { alive, root, until } from "./world.mjs";

const modules = join(root, "scripts/e2e/node_modules");

/**
 * Writes a Next.js project into a folder of the world's project, and runs its dev server with `bundler`, which is
 * "turbopack" or "webpack". It resolves once the first page has been compiled.
 */
export async function startNext(world, folder, bundler, files, basePath = "") {
  const config = {
    basePath,
    // Turbopack follows no link out of its root, and the packages are linked from this repository.
    turbopack: { root: parse(root).root },
    devIndicators: false,
    agentRules: false,
    experimental: { agentUpgrade: false },
  };
  const all = { "package.json": "{}", "next.config.mjs": `export default ${JSON.stringify(config)};`, ...files };
  for (const [name, content] of Object.entries(all)) world.write(join(folder, name), content);
  const cwd = join(world.project, folder);
  symlinkSync(modules, join(cwd, "node_modules"));
  const port = await freePort();
  const child = world.spawn(
    process.execPath,
    [join(modules, "next/dist/bin/next"), "dev", `--${bundler}`, "--port", port, "--hostname", "127.0.0.1"],
    {
      cwd,
      detached: true,
      env: { NEXT_TELEMETRY_DISABLED: "1", NODE_OPTIONS: `--import=${import.meta.resolve("./offline.mjs")}` },
    },
  );
  // The server is a child of the command, so their whole group is ended.
  const stop = () => alive(child.pid) && process.kill(-child.pid, "SIGKILL") && child.exited;
  world.onClose(stop);
  await until(
    () => child.output.includes("Ready"),
    () => child.output,
  );
  const url = `http://localhost:${port}${basePath}`;
  // This request has no deadline, since the first compile may take minutes on a busy machine.
  const page = await fetch(`http://127.0.0.1:${port}${basePath}`);
  await page.text();
  if (!page.ok) throw new Error(child.output);
  return { url, stop };
}
