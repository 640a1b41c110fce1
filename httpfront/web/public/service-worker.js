// Shows notifications, and opens the session of one that is clicked. It answers no request, stores nothing and has no key.

addEventListener("install", () => skipWaiting());

// iOS ends a subscription whose push shows nothing, so even one that cannot be read shows something.
addEventListener("push", (event) => event.waitUntil(show(read(event.data))));

// An open page passes the alerts on in a browser that has no subscription.
addEventListener("message", (event) => event.data?.type === "show-alert" && event.waitUntil(show(event.data)));

addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openSession(event.notification.data?.sessionID));
});

function read(data) {
  try {
    return data.json() ?? {};
  } catch {
    return {};
  }
}

async function show({ title, body, sessionID }) {
  const tag = sessionID || "easel";
  // Safari does not replace a notification that has the same tag.
  const earlier = await registration.getNotifications({ tag }).catch(() => []);
  for (const notification of earlier) notification.close();
  await registration.showNotification(title || "Easel", {
    body,
    tag,
    renotify: true,
    data: { sessionID },
    icon: "/icons/app-192.png",
    badge: "/icons/badge-96.png",
  });
}

async function openSession(sessionID) {
  // The one that had the focus last comes first.
  const windows = await clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = windows.find(({ url }) => ["/", "/index.html"].includes(new URL(url).pathname));
  if (!page) return clients.openWindow(sessionID ? `/#${new URLSearchParams({ session: sessionID })}` : "/");
  if (sessionID) page.postMessage({ type: "open-session", sessionID });
  return page.focus();
}
