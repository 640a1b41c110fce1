import type { Catalogue } from "./en";
import alerts from "./pt/alerts";
import changes from "./pt/changes";
import chat from "./pt/chat";
import common from "./pt/common";
import devices from "./pt/devices";
import errors from "./pt/errors";
import piSetup from "./pt/pi-setup";
import questions from "./pt/questions";
import sessions from "./pt/sessions";
import settings from "./pt/settings";
import surfaces from "./pt/surfaces";
import tasks from "./pt/tasks";
import workbench from "./pt/workbench";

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
