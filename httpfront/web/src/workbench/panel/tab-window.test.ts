import { expect, test } from "vitest";
import { fitTabs } from "./tab-window";

test.each([
  ["all fit", { count: 4, front: 3, width: 500, start: 2 }, [0, 4]],
  ["a new tab pushes the first ones out", { count: 5, front: 4, width: 500, start: 0 }, [2, 5]],
  ["a click on a tab moves none", { count: 9, front: 3, width: 500, start: 2 }, [2, 5]],
  ["an earlier tab comes in from the menu", { count: 9, front: 1, width: 500, start: 5 }, [1, 4]],
  ["closing the last tab leaves no gap", { count: 7, front: 6, width: 500, start: 5 }, [4, 7]],
  ["the narrowest bar shows the tab in front", { count: 3, front: 1, width: 0, start: 0 }, [1, 2]],
  ["one tab needs no menu", { count: 1, front: 0, width: 0, start: 0 }, [0, 1]],
])("%s", (_, bar, [start, end]) => {
  expect(fitTabs(bar)).toEqual({ start, end });
});
