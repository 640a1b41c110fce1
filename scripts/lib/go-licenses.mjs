// Prints the licences of the Go modules that pi-easel links, and fails unless each is permissive.
//
//   node scripts/lib/go-licenses.mjs OS/ARCH...   in the folder of go.mod
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Each licence, by the words with which it grants its rights. */
const permissive = {
  "Apache-2.0": /Apache License,? Version 2\.0/,
  BSD: /Redistribution and use in source and binary forms, with or without modification, are permitted/,
  ISC: /Permission to use, copy, modify, and(\/or)? distribute this software for any purpose with or without fee/,
  MIT: /Permission is hereby granted, free of charge, to any person obtaining a copy/,
};
/** These may stand in one file with a permissive licence, and still bind. */
const restrictive = /General Public License|Mozilla Public License|Eclipse Public License|Commons Clause/i;

/** The folder of each linked module, by its name and version. */
function modulesOf(platform) {
  const [GOOS, GOARCH] = platform.split("/");
  const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}";
  const env = { ...process.env, GOOS, GOARCH, CGO_ENABLED: "0" };
  const listed = execFileSync("go", ["list", "-deps", "-f", format, "./sidecar"], { env, encoding: "utf8" });
  return listed.split("\n").flatMap((line) => (line ? [line.split("\t")] : []));
}

function noticesIn(folder) {
  const isNotice = (entry) => entry.isFile() && /licen[cs]e|^copying|^notice|^patents/i.test(entry.name);
  const files = readdirSync(folder, { withFileTypes: true }).filter(isNotice);
  return files
    .filter(({ name }) => !name.endsWith(".go"))
    .map(({ name }) => readFileSync(join(folder, name), "utf8").trim())
    .join("\n\n");
}

function section(module, folder) {
  const text = noticesIn(folder);
  const words = text.replace(/\s+/g, " ");
  const names = Object.keys(permissive).filter((name) => permissive[name].test(words));
  if (names.length === 0 || restrictive.test(words)) {
    console.error(`easel: ${module} has no licence that is known to be permissive; see ${folder}`);
    process.exitCode = 1;
  }
  return `## ${module} (${names.join(", ")})\n\n${text}\n`;
}

const modules = [...new Map(process.argv.slice(2).flatMap(modulesOf))].sort();
// Some distributions of Go move its licence out of GOROOT. The golang.org/x modules have the same text.
const goProject = modules.find(([module]) => module.startsWith("golang.org/x/"));
if (goProject) modules.unshift(["Go and its standard library", goProject[1]]);

console.log(
  "# Licences\n\nThe pi-easel program includes this software. Easel serves the page's licences at /licenses.txt.\n",
);
console.log(modules.map(([module, folder]) => section(module, folder)).join("\n"));
