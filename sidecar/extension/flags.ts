/** What a worker takes from this Pi's command line. */
import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { parseArgs } from "@earendil-works/pi-coding-agent";
import type { Flags, ToolLimits } from "./protocol.ts";
import { root } from "./sidecar.ts";

export function toolLimits(args: string[] = process.argv.slice(2)): ToolLimits {
  const { tools, excludeTools, noTools, noBuiltinTools, noMcp } = parseArgs(args);
  return { tools, excludeTools, noTools, noBuiltinTools, noMcp };
}

/** The sidecar adds the session's folder, its trust and the tool limits, which it knows already. */
export function workerFlags(args: string[] = process.argv.slice(2)): Flags {
  const given = parseArgs(args);
  const model = words({ provider: given.provider, model: given.model, thinking: given.thinking });
  const other = words({
    "system-prompt": given.systemPrompt && absolute(given.systemPrompt),
    "append-system-prompt": given.appendSystemPrompt?.map(absolute),
    skill: given.skills?.map(absolute),
    "prompt-template": given.promptTemplates?.map(absolute),
    theme: given.themes?.map(absolute),
    "use-theme": given.useTheme,
    models: given.models?.join(","),
    "no-extensions": given.noExtensions,
    "no-skills": given.noSkills,
    "no-prompt-templates": given.noPromptTemplates,
    "no-themes": given.noThemes,
    "no-context-files": given.noContextFiles,
    offline: given.offline,
  });
  // With `=`, a value may start with a dash.
  for (const [name, value] of given.unknownFlags) other.push(value === true ? `--${name}` : `--${name}=${value}`);
  const extensions = given.extensions?.map(absolute).filter((path) => !isEasel(path));
  // Pi takes a key only together with its model, so a stored session gets both.
  if (given.apiKey) return { extensions, other: [...other, ...model, "--api-key", given.apiKey] };
  return { extensions, model, other };
}

function words(flags: Record<string, string | string[] | boolean | undefined>): string[] {
  return Object.entries(flags).flatMap(([name, value]) => {
    if (typeof value === "boolean") return value ? [`--${name}`] : [];
    return [value ?? []].flat().flatMap((each) => [`--${name}`, each]);
  });
}

/** A worker may run in another folder. A value that names no file, such as `npm:name` or a prompt's text, stays as it is. */
function absolute(value: string): string {
  return existsSync(value) ? resolve(value) : value;
}

/** The sidecar gives a worker the copy of Easel that matches its own build. */
const isEasel = (path: string): boolean => path === root || path.startsWith(join(root, "sidecar") + sep);
