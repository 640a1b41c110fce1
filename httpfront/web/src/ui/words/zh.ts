import type { Catalogue } from "./en";
import alerts from "./zh/alerts";
import changes from "./zh/changes";
import chat from "./zh/chat";
import common from "./zh/common";
import devices from "./zh/devices";
import errors from "./zh/errors";
import piSetup from "./zh/pi-setup";
import questions from "./zh/questions";
import sessions from "./zh/sessions";
import settings from "./zh/settings";
import surfaces from "./zh/surfaces";
import tasks from "./zh/tasks";
import workbench from "./zh/workbench";

export default {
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
} satisfies Catalogue;
