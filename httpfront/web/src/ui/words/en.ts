import alerts from "./en/alerts";
import changes from "./en/changes";
import chat from "./en/chat";
import common from "./en/common";
import devices from "./en/devices";
import errors from "./en/errors";
import piSetup from "./en/pi-setup";
import questions from "./en/questions";
import sessions from "./en/sessions";
import settings from "./en/settings";
import surfaces from "./en/surfaces";
import tasks from "./en/tasks";
import workbench from "./en/workbench";

const english = {
  ...alerts,
  ...changes,
  ...chat,
  ...common,
  ...devices,
  ...errors,
  ...piSetup,
  ...questions,
  ...sessions,
  ...settings,
  ...surfaces,
  ...tasks,
  ...workbench,
};

/** Every catalogue has the type of the English one, and so its keys. */
export type Catalogue = typeof english;

export default english;
