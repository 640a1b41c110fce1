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
