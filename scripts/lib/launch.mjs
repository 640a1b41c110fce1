#!/usr/bin/env node
// A tarball's `pi-easel` command: runs the binary beside it that fits this platform. scripts/pack bundles it.
import { spawn } from "node:child_process";
import { binaryIn, wrongPlatformIn } from "../../sidecar/extension/binary.ts";

function fail(reason) {
  console.error(`pi-easel: ${reason}`);
  process.exit(1);
}

const wrongPlatform = wrongPlatformIn(import.meta.dirname);
if (wrongPlatform) fail(wrongPlatform);

const child = spawn(binaryIn(import.meta.dirname), process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`${error.message}; install Easel again`));
child.on("exit", (code) => process.exit(code ?? 1));
