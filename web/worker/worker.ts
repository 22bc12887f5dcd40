/** The service worker. It shows pushes and follows taps, and caches nothing. */

const worker = self as unknown as ServiceWorkerGlobalScope;

interface Push {
  title: string;
  text: string;
  path: string;
  tag: string;
}

worker.addEventListener("install", () => void worker.skipWaiting());

worker.addEventListener("push", (event) => {
  const { title, text, path, tag }: Push = event.data?.json() ?? {};
  const options = { body: text, tag, data: path, icon: "/icon-192.png", badge: "/badge.png" };
  event.waitUntil(worker.registration.showNotification(title ?? "Kollege", options));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data ?? "/"));
});

/** A page of the same account goes there by itself, and so keeps what was typed in it. */
async function show(path: string): Promise<unknown> {
  const account = path.match(/^\/a\/[\w-]+/)?.[0];
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find(({ url }) => new URL(url).pathname.startsWith(account ?? "/a/"));
  if (!page) return worker.clients.openWindow(path);
  if (account) page.postMessage({ open: path });
  return page.focus();
}
