/** Tells the sidecar which packages are installed, and where. Only a Pi that the sidecar has started loads this. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { DefaultPackageManager, getAgentDir, SettingsManager } from "@earendil-works/pi-coding-agent";
import type { InstalledPackage, PackageRef, ProbeMethods } from "./protocol.ts";

export function packageMethods(cwd: string): Pick<ProbeMethods, keyof ProbeMethods & `packages/${string}`> {
  return {
    "packages/list": ({ trusted }) => {
      const manager = openManager(cwd, trusted);
      return Promise.all(manager.listConfiguredPackages().map((ref) => locate(manager, ref)));
    },
    "packages/locate": (ref) => locate(openManager(cwd, ref.scope === "project"), ref),
  };
}

/** It reads the settings anew, since Pi's command line changes them while this Pi runs. */
function openManager(cwd: string, projectTrusted: boolean): DefaultPackageManager {
  const agentDir = getAgentDir();
  const settingsManager = SettingsManager.create(cwd, agentDir, { projectTrusted });
  // With damaged settings, Pi would list nothing, and report an installation that it has not saved.
  const [damage] = settingsManager.drainErrors();
  if (damage) throw new Error(`Pi cannot read its ${damage.scope} settings.json: ${damage.error.message}`);
  return new DefaultPackageManager({ cwd, agentDir, settingsManager });
}

async function locate(manager: DefaultPackageManager, { source, scope }: PackageRef): Promise<InstalledPackage> {
  const path = manager.getInstalledPath(source, scope);
  if (!path) return { source, scope, resources: 0 };
  const { extensions, skills, prompts, themes } = await manager.resolveExtensionSources([source], {
    local: scope === "project",
  });
  const loadable = extensions.filter((extension) => isModule(extension.path));
  return { source, scope, path, resources: [...loadable, ...skills, ...prompts, ...themes].length };
}

/** Pi takes any local path in which it finds nothing else for an extension. */
function isModule(path: string): boolean {
  return (
    /\.[cm]?[jt]sx?$/.test(path) ||
    ["index.ts", "index.js", "package.json"].some((name) => existsSync(join(path, name)))
  );
}
