import { expect, test } from "vitest";
import "./browser.test.kit";
import { nameProjects } from "./project-names";

test("a project's name is as long as it must be to tell it from the others", () => {
  const folders = ["/a/x/web", "/b/x/web", "/c/web", "/web", "/home/api", "/home/api", "/"];
  expect(Object.fromEntries(nameProjects(folders))).toEqual({
    "/a/x/web": "a/x/web",
    "/b/x/web": "b/x/web",
    "/c/web": "c/web",
    "/web": "web",
    "/home/api": "api",
    "/": "/",
  });
});
