import { sharedStore } from "./shared-store";

export interface AlertChoice {
  /** Whether the user wants a notification when a session asks, fails or finishes while nobody is looking at it. */
  enabled: boolean;
  /** Whether those may go through the browser's push service. A stored choice without this field is no consent. */
  push: boolean;
}

export const useAlerts = sharedStore<AlertChoice>("easel.alerts", 0, { enabled: false, push: false });
