import { get, send } from "../api/http";
import type { PushKey } from "../api/wire";
import { language } from "../ui/i18n";

const route = "/api/easel/push";
/** A browser that cannot reach its push service may never answer. */
const subscribeTimeoutMs = 15_000;

/** Safari has no push manager outside an installed app, and a browser without a push service may refuse to look. */
export async function subscriptionOf(worker: ServiceWorkerRegistration): Promise<PushSubscription | undefined> {
  return (await worker.pushManager?.getSubscription().catch(() => null)) ?? undefined;
}

/**
 * Subscribes unless the browser has already, and tells the host, which ties the subscription to the browser's present
 * key and language. It reports false if the browser cannot subscribe. If that succeeds too late, `onLate` is called.
 */
export async function subscribe(worker: ServiceWorkerRegistration, onLate: () => void): Promise<boolean> {
  const { publicKey } = await get<PushKey>(route);
  const key = Uint8Array.from(atob(publicKey.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  let subscription = await subscriptionOf(worker);
  if (subscription && !isFor(subscription, key)) {
    await subscription.unsubscribe();
    subscription = undefined;
  }
  if (!subscription && worker.pushManager) {
    const made = worker.pushManager
      .subscribe({ userVisibleOnly: true, applicationServerKey: key })
      .catch(() => undefined);
    subscription = await Promise.race([
      made,
      new Promise<undefined>((giveUp) => setTimeout(giveUp, subscribeTimeoutMs)),
    ]);
    if (!subscription) void made.then((late) => late && onLate());
  }
  if (subscription) await send("POST", route, { ...subscription.toJSON(), language });
  return Boolean(subscription);
}

/** Either side's end is enough, since the push service tells the host of a subscription that the browser has ended. */
export async function unsubscribe(worker: ServiceWorkerRegistration): Promise<void> {
  const subscription = await subscriptionOf(worker);
  if (!subscription) return;
  const ends = [send("DELETE", route, { endpoint: subscription.endpoint }), subscription.unsubscribe()];
  await Promise.allSettled(ends);
  await Promise.any(ends);
}

function isFor({ options }: PushSubscription, key: Uint8Array): boolean {
  const own = options?.applicationServerKey;
  return !own || new Uint8Array(own).join() === key.join();
}
