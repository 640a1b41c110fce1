// Prints what bin/build.json is to hold: the version, a digest of all that goes into a build, and when those
// sources were first built here. See "Updates" in docs/reference/architecture.md.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const root = join(import.meta.dirname, "../..");
const sources = ["go.mod", "go.sum", "package.json", "package-lock.json", "bridge", "httpfront", "rpc", "sidecar"];
/** Outputs, tests, and what editors and file managers leave behind. */
const notASource = /^(node_modules|dist|test|testdata)$|_test\.go$|\.test\b|^[.#]|~$/;

function* filesUnder(path) {
  if (!statSync(join(root, path)).isDirectory()) return yield path;
  for (const name of readdirSync(join(root, path)).sort()) {
    if (!notASource.test(name)) yield* filesUnder(`${path}/${name}`);
  }
}

const digest = createHash("sha256");
for (const file of sources.flatMap((path) => [...filesUnder(path)])) {
  const content = readFileSync(join(root, file));
  digest.update(`${file}\0${content.length}\0`).update(content);
}
const id = digest.digest("hex").slice(0, 12);

const read = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));
const last = existsSync(join(root, "bin/build.json")) ? read("bin/build.json") : {};
const time = last.id === id ? last.time : Date.now();
console.log(JSON.stringify({ version: read("package.json").version, id, time }));
