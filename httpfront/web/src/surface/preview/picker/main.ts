/** The script that a preview adds to each page of the app. It answers Easel's page, and touches the app only when asked. */

import type { Call, PickerMethods } from "../protocol";
import { findAnchored, pickedOf } from "./anchors";
import { describe } from "./describe";
import { settle } from "./mutations";
import { go, setTarget, watchNavigation } from "./navigation";
import { setPicking, watchPointer } from "./picking";
import { draw } from "./picture";
import { clearProblems, watchProblems } from "./problems";
import { isFramed, isFromEasel, post } from "./report";
import { markNotes, onlyMatch, restore, selectById } from "./selection";
import { recordSources } from "./source";

const methods: PickerMethods = {
  configure({ picking, target }) {
    setPicking(picking);
    setTarget(target);
  },
  restore,
  select: selectById,
  find: (anchors) => anchors.map(findAnchored).map((element) => (element ? pickedOf(element) : null)),
  match: (ids) => ids.map(onlyMatch).map((element) => (element ? pickedOf(element) : null)),
  mark: markNotes,
  settle,
  describe,
  draw,
  clearProblems,
  go,
};

async function answer(event: MessageEvent<Call>): Promise<void> {
  if (!isFromEasel(event)) return;
  event.stopImmediatePropagation();
  const { call, method, argument } = event.data;
  try {
    post({ easel: 1, call, result: await methods[method](argument as never) });
  } catch (error) {
    post({ easel: 1, call, error: error instanceof Error ? error.message : String(error) });
  }
}

document.currentScript?.remove(); // a framework that hydrates the whole document would find it in the way
if (isFramed) {
  addEventListener("message", answer);
  recordSources();
  watchProblems();
  watchPointer();
  watchNavigation();
}
