/**
 * No page is in this scope. A browser asks the port for a worker's newer code by itself, and another program may have
 * the port then. With the page in its scope, that program's worker could replace the page, and read its key.
 */
const scope = "/notifications/";

/** Registers the worker that shows notifications, unless it is, and waits until it can be used. */
export async function activeServiceWorker(): Promise<ServiceWorkerRegistration> {
  const registration = await navigator.serviceWorker.register("/service-worker.js", { scope });
  const starting = registration.installing ?? registration.waiting;
  while (!registration.active && starting && starting.state !== "redundant") {
    await new Promise((resolve) => starting.addEventListener("statechange", resolve, { once: true }));
  }
  return registration;
}
