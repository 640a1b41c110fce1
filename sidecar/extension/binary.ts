/** Finds the pi-easel program in a package's `bin` folder. A tarball's `pi-easel` command has a copy of this file. */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";

const thisPlatform = `${process.platform}-${process.arch}`;

const systemNames: Record<string, string> = { linux: "Linux", darwin: "macOS", win32: "Windows" };

/** A tarball's binaries are named for their platforms, and a checkout's one binary is not. */
export function binaryIn(folder: string): string {
  const suffix = process.platform === "win32" ? ".exe" : "";
  const packed = join(folder, `pi-easel-${thisPlatform}${suffix}`);
  return existsSync(packed) ? packed : join(folder, `pi-easel${suffix}`);
}

/** What to tell the user if the folder has binaries only for other platforms. */
export function wrongPlatformIn(folder: string): string | undefined {
  if (existsSync(binaryIn(folder))) return undefined;
  const packed = platformsIn(folder);
  if (packed.length === 0) return undefined;
  const theirs = new Intl.ListFormat("en").format(packed.map(describe));
  return (
    `the installed tarball is for ${theirs}, but this is ${describe(thisPlatform)}. ` +
    `Install the tarball for ${thisPlatform} instead; scripts/pack makes it when run on this computer`
  );
}

function platformsIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).sort();
    return names.flatMap((name) => name.match(/^pi-easel-(\w+-\w+)(?:\.exe)?$/)?.[1] ?? []);
  } catch {
    return []; // a checkout that is not built, or a package that is being replaced
  }
}

function describe(platform: string): string {
  const system = systemNames[platform.replace(/-.*/, "")];
  return system ? `${system} (${platform})` : platform;
}
