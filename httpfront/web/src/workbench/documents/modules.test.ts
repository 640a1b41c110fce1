import { expect, test, vi } from "vitest";
import { shownProject } from "../files/project";
import { refreshModules, startModules, surfacesLoaded } from "./modules";
import { registerSource, sources } from "./sources";

const listed = vi.hoisted(() => ({}));
vi.mock("../../api/http", () => ({
  get: async (path) => listed[new URLSearchParams(path.split("?")[1]).get("directory")] ?? [],
}));
vi.mock("./builtin", () => ({
  builtinSurfaces: [(bridge) => bridge.registerSource({ id: "text", label: "text", order: 1000 })],
}));

function moduleOf(id, label) {
  const code = `export default (bridge) => bridge.registerSource(${JSON.stringify({ id, label, order: 50 })})`;
  return { id, url: `data:text/javascript,${encodeURIComponent(code)}` };
}

async function labelsIn(directory) {
  shownProject.setState({ sessionId: "s", directory });
  await surfacesLoaded();
  return sources.getState().map(({ label }) => label);
}

startModules({ registerSource });

test("each project has the sources of its own modules, even under the same id", async () => {
  listed["/a"] = [moduleOf("list", "of a")];
  listed["/b"] = [moduleOf("list", "of b")];
  expect(await labelsIn("/a")).toEqual(["of a", "text"]);
  expect(await labelsIn("/b")).toEqual(["of b", "text"]);
  expect(await labelsIn("/plain")).toEqual(["text"]);
  expect(await labelsIn("/a")).toEqual(["of a", "text"]);
});

test("a module that was registered while another project was on screen loads on return", async () => {
  expect(await labelsIn("/c")).toEqual(["text"]);
  await labelsIn("/plain");
  listed["/c"] = [moduleOf("list", "of c")];
  refreshModules();
  expect(await labelsIn("/c")).toEqual(["of c", "text"]);
});

test("a module stays while a restarted host lists none, and is replaced when Pi registers it again", async () => {
  const seen = [];
  for (const modules of [[moduleOf("list", "first")], [], [moduleOf("list", "second")]]) {
    listed["/d"] = modules;
    refreshModules();
    seen.push((await labelsIn("/d")).join());
  }
  expect(seen).toEqual(["first,text", "first,text", "second,text"]);
});
