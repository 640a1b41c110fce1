import { get } from "../../api/http";
import type { RegisteredModule } from "../../api/wire";
import { notify } from "../../state/notices";
import type { SurfaceBridge, SurfaceModule, SurfaceSource } from "../../surface/contract";
import { t } from "../../ui/i18n";
import { shownProject } from "../files/project";
import { reasonOf } from "./operation-error";
import { enableModules, registerSource, sourcesWith } from "./sources";

/** The modules that other Pi extensions have registered for one project. */
interface ProjectModules {
  /** URLs by module id. One stays when the host stops listing it, as a restarted host does until Pi is back. */
  urls: Map<string, string>;
  /** Settles once the listed modules have run. Unset while the list is out of date. */
  loading?: Promise<void>;
}

const projects = new Map<string, ProjectModules>();
const imports = new Map<string, Promise<void>>();
let surfaceBridge: SurfaceBridge;
let builtin: Promise<void> | undefined;

/** Runs each project's modules when that project comes on screen, and enables only those. Call once. */
export function startModules(bridge: SurfaceBridge): void {
  surfaceBridge = bridge;
  shownProject.subscribe((now, before) => {
    if (now?.directory === before?.directory) return;
    enableShownModules();
    void loadModules();
  });
}

/** Call when a module may have been registered, for any project. */
export function refreshModules(): void {
  for (const project of projects.values()) project.loading = undefined;
  void loadModules();
}

/** Settles when every surface of a project, by default the one on screen, has had its turn to register. */
export async function surfacesLoaded(directory?: string): Promise<void> {
  builtin ??= import("./builtin").then(
    ({ builtinSurfaces }) => {
      for (const module of builtinSurfaces) module(surfaceBridge);
    },
    (error) => {
      builtin = undefined;
      throw error;
    },
  );
  await Promise.all([builtin, loadModules(directory)]);
}

/** The sources of a project, whether or not it is on screen. */
export async function sourcesOf(directory: string): Promise<SurfaceSource[]> {
  await surfacesLoaded(directory);
  return sourcesWith(moduleURLs(directory));
}

const moduleURLs = (directory = "") => [...(projects.get(directory)?.urls.values() ?? [])];

function loadModules(directory = shownProject.getState()?.directory): Promise<void> | undefined {
  if (directory === undefined) return undefined;
  const project: ProjectModules = projects.get(directory) ?? { urls: new Map() };
  projects.set(directory, project);
  // The page shows that the connection is lost, and the next call tries again.
  project.loading ??= load(directory, project.urls).catch(() => {
    project.loading = undefined;
  });
  return project.loading;
}

async function load(directory: string, urls: ProjectModules["urls"]): Promise<void> {
  // The host takes a page without `selfUpdating` for one of release 0.1.0, and makes it reload.
  const query = new URLSearchParams({ directory, selfUpdating: "1" });
  const modules = await get<RegisteredModule[]>(`/api/easel/surfaces?${query}`);
  await Promise.all(
    modules.map(async ({ id, url }) => {
      await (imports.get(url) ?? run(id, url));
      // Only now, so that the sources of the module that it replaces stay until there are new ones.
      urls.set(id, url);
      enableShownModules();
    }),
  );
}

function enableShownModules(): void {
  enableModules(moduleURLs(shownProject.getState()?.directory));
}

function run(id: string, url: string): Promise<void> {
  const bridge: SurfaceBridge = { ...surfaceBridge, registerSource: (source) => registerSource(source, url) };
  const running = import(/* @vite-ignore */ url)
    .then((module: { default: SurfaceModule }) => module.default(bridge))
    .catch((error) => notify("warning", t.panel.moduleFailed(id, reasonOf(error))));
  imports.set(url, running);
  return running;
}
