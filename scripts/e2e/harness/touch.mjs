// A finger on a page that has Playwright's `hasTouch`.

export async function fingerOn(page) {
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  const middleOf = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  return {
    /** Drags from the middle of an element. The finger rests before it lifts, so nothing goes on scrolling. */
    async swipeUp(locator, distance) {
      const { x, y } = await middleOf(locator);
      await touch("touchStart", { x, y });
      for (const part of [0.25, 0.5, 0.75, 1]) await touch("touchMove", { x, y: y - part * distance });
      const timestamp = Date.now() / 1000 + 0.2;
      await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [], timestamp });
    },
    /** Stays on an element until something has happened. */
    async hold(locator, happened) {
      await touch("touchStart", await middleOf(locator));
      await happened();
      await touch("touchEnd");
    },
  };
}
