import { once } from "node:events";
import { createServer } from "node:http";
import { quickOpen } from "./chat.mjs";
import { until } from "./world.mjs";

/** Opens a URL or an HTML file from quick open. `app` finds elements in its frame. */
export async function openPreview(driver, target) {
  const name = target.replace(/^http:\/\/|\/$/g, "").replace(/^.*\/(?=.*\.html$)/, "");
  await quickOpen(driver.page);
  await driver.page.getByRole("dialog").getByRole("combobox").fill(target);
  await driver.page.getByRole("option", { name }).first().click();
  return previewIn(driver, name);
}

export function previewIn(driver, name) {
  const pane = driver.pane(name);
  const app = pane.frameLocator("iframe");
  const button = pane.getByRole("button", { name: "Pick" });
  return {
    pane,
    app,
    address: pane.getByRole("textbox", { name: "Address" }),
    async setPicking(on) {
      if ((await button.getAttribute("aria-pressed")) !== String(on)) await button.click();
      await until(() =>
        app.locator("body").evaluate((body, on) => (getComputedStyle(body).cursor === "crosshair") === on, on),
      );
    },
  };
}

/** A server of the test's own. `routes` has a handler or a page for each path, without its query. */
export async function serveApp(world, routes, port = 0) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request);
    const route = routes[request.url.split("?")[0]] ?? ((_, { end }) => end.call(response.writeHead(404)));
    if (typeof route === "function") route(request, response);
    else response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(route);
  }).listen(port, "127.0.0.1");
  await once(server, "listening");
  const close = () => server.close().closeAllConnections();
  world.onClose(close);
  const { port: taken } = server.address();
  return { url: `http://localhost:${taken}/`, port: taken, requests, close };
}
