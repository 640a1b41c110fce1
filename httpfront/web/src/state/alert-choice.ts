import { sharedStore } from "./shared-store";

export interface AlertChoice {
  /** Whether the user wants a notification when a session asks, fails or finishes while nobody is looking at it. */
  enabled: boolean;
  /** Whether those may go through the browser's push service. The bell of earlier releases did not agree to that. */
  push: boolean;
}

export const useAlerts = sharedStore<AlertChoice>("easel.alerts", 0, { enabled: false, push: false });
