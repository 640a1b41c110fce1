// A finger on a page that has Playwright's `hasTouch`.

export async function fingerOn(page) {
  const devtools = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => devtools.send("Input.dispatchTouchEvent", { type, touchPoints });
  const middleOf = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return { x: x + width / 2, y: y + height / 2 };
  };
  return {
    /** Scrolls from the middle of an element, and ends without a fling. */
    async swipeUp(locator, distance) {
      const from = await middleOf(locator);
      await devtools.send("Input.synthesizeScrollGesture", {
        ...from,
        yDistance: -distance,
        gestureSourceType: "touch",
      });
    },
    /** Stays on an element until something has happened. */
    async hold(locator, happened) {
      await touch("touchStart", await middleOf(locator));
      await happened();
      await touch("touchEnd");
    },
  };
}
