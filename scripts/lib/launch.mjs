#!/usr/bin/env node
// The packed release's `pi-easel` command: runs the binary beside it that fits this platform.
import { spawn } from "node:child_process";
import { join } from "node:path";

const name = `pi-easel-${process.platform}-${process.arch}${process.platform === "win32" ? ".exe" : ""}`;
const child = spawn(join(import.meta.dirname, name), process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code) => process.exit(code ?? 1));
