// A page's side of the service worker, which is in www/worker.

/**
 * @param {URL} root The site's.
 * @param {() => void} [onrelease] Called when a newer release is ready.
 * @returns {Promise<boolean>} Whether there will be a worker. Plain HTTP and some private windows have none.
 */
export async function startWorker(root, onrelease) {
  try {
    const { serviceWorker } = navigator;
    const address = new URL("sw.js", root).href;
    let hadOne = serviceWorker.controller?.scriptURL === address;
    serviceWorker.addEventListener("controllerchange", () => {
      if (hadOne) onrelease?.();
      hadOne = true;
    });
    // Registering again would wait behind the browser's own check for a release.
    const known = await serviceWorker.getRegistration();
    const registration =
      known?.active?.scriptURL === address ? known : await serviceWorker.register(address, { updateViaCache: "none" });
    // Browsers look for a release only when a page is opened, and an installed app may stay open for weeks.
    document.addEventListener("visibilitychange", () => document.hidden || registration.update().catch(() => {}));
    return true;
  } catch {
    return false;
  }
}

/**
 * Asks the worker to keep the manual, and the pages that were `read`, or `everything`.
 * @param {{ read?: string[], everything?: boolean }} request
 * @returns {Promise<{ everything?: boolean, error?: string }>}
 */
export async function keep(request) {
  const { active } = await navigator.serviceWorker.ready;
  const { port1, port2 } = new MessageChannel();
  active?.postMessage(request, [port2]);
  port1.start();
  return new Promise((resolve) => port1.addEventListener("message", (event) => resolve(event.data), { once: true }));
}
