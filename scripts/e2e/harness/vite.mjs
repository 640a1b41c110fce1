import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { root, until } from "./world.mjs";

const modules = join(root, "scripts/e2e/node_modules");

const plugins = {
  react: 'import plugin from "@vitejs/plugin-react";',
  vue: 'import plugin from "@vitejs/plugin-vue";',
  svelte: 'import { svelte as plugin } from "@sveltejs/vite-plugin-svelte";',
  none: "const plugin = () => [];",
};

/**
 * Vite drops a change that comes within 50 ms of the last. If a busy machine parts a write from its truncation, Vite
 * would read the empty file and never update the app.
 */
const watch = { awaitWriteFinish: { stabilityThreshold: 50, pollInterval: 10 } };

export async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

/** Writes a Vite project into a folder of the world's project, and runs its dev server. It knows nothing of Easel. */
export async function startVite(world, folder, framework, files, base = "/") {
  const settings = JSON.stringify({ base, cacheDir: ".cache", server: { watch } });
  const config = `${plugins[framework]}\nexport default { ...${settings}, plugins: [plugin()] };`;
  const all = { "package.json": '{"type": "module"}', "vite.config.js": config, ...files };
  for (const [name, content] of Object.entries(all)) world.write(join(folder, name), content);
  const cwd = join(world.project, folder);
  symlinkSync(modules, join(cwd, "node_modules"));
  const port = await freePort();
  const vite = join(modules, "vite/bin/vite.js");
  const child = world.spawn(process.execPath, [vite, "--port", port, "--strictPort", "--configLoader", "native"], {
    cwd,
  });
  await until(
    () => child.output.includes("Local"),
    () => child.output,
  );
  return { url: `http://localhost:${port}${base}`, child };
}
