/** The script that each page of the app gets, in a frame or in the host's browser. It touches the app only when asked. */

import { watchAltGrKey } from "../../../ui/shortcuts";
import type { Call, PickerMethods } from "../protocol";
import { findAnchored, pickedOf } from "./anchors";
import { describe } from "./describe";
import { driverMethods } from "./driver/main";
import { selectedText, showListsInPage, watchForViewer } from "./live";
import { settle } from "./mutations";
import { go, watchNavigation } from "./navigation";
import { watchOrigin } from "./origin";
import { watchPasswords } from "./passwords";
import { setPicking, watchPointer } from "./picking";
import { draw } from "./picture";
import { clearProblems, reportProblems, watchProblems } from "./problems";
import { entryName, isFramed, isFromEasel, isHosted, post } from "./report";
import { markNotes, onlyMatch, restore, selectById } from "./selection";
import { recordSources } from "./source";

const methods: PickerMethods = {
  configure({ picking }) {
    setPicking(picking);
    reportProblems();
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
  selectedText,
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

function answerHost(
  method: keyof typeof methods | keyof typeof driverMethods,
  argument: never,
  element: Element,
): unknown {
  return { ...methods, ...driverMethods }[method](argument, element);
}

const server = document.currentScript?.dataset.server ?? "";
document.currentScript?.remove(); // a framework that hydrates the whole document would find it in the way
if (isFramed || (isHosted && window === top)) {
  recordSources();
  watchProblems();
  watchAltGrKey();
  watchPointer();
}
if (isFramed || isHosted) watchPasswords();
if (isFramed) {
  addEventListener("message", answer);
  watchNavigation();
  watchOrigin(server);
}
if (isHosted) {
  Object.defineProperty(window, entryName, { value: answerHost });
  showListsInPage();
  if (window === top) watchForViewer();
}
