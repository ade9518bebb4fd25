// The service worker of a static site, which keeps the page's own files for use offline.
//
// The network always comes first, so a site that is published anew is never served stale. Each
// edition's folder has a name of its own, and so registers a worker of its own.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SITE = worker.registration.scope;
/** It also names the cache. */
const PAGE = `${SITE}${new URLSearchParams(location.search).get("page")}/`;

async function keepPage() {
  /** @type {string[]} */
  const names = await (await fetch(`${PAGE}files.json`)).json();
  // The page has just fetched them.
  const requests = names.map((name) => new Request(PAGE + name, { cache: "force-cache" }));
  await (await caches.open(PAGE)).addAll(requests);
  await worker.skipWaiting();
}

/** Drops what only older editions used. Other sites of the same host keep theirs. */
async function tidy() {
  /** @type {Record<string, {path: string}>} */
  const data = await (await kept(`${PAGE}backend/data.json`))?.json();
  const used = [PAGE, ...Object.values(data).map(({ path }) => `${SITE}data/${path}`)];
  const ours = (await caches.keys()).filter(
    (name) => name.startsWith(SITE) && /^(page-\w+\/|data\/[^/]+)$/.test(name.slice(SITE.length)),
  );
  await Promise.all(ours.filter((name) => !used.includes(name)).map((it) => caches.delete(it)));
  await worker.clients.claim();
}

/** @param {string} url */
function kept(url) {
  return caches.match(url, { cacheName: PAGE, ignoreVary: true });
}

/**
 * @param {Promise<Response>} fetched
 * @param {string} url That of the copy, for when the fetch fails.
 * @param {number} failure The lowest status that counts as one.
 */
async function orKept(fetched, url, failure) {
  const response = await fetched.catch(() => Response.error());
  const copy = (response.type === "error" || response.status >= failure) && (await kept(url));
  // Some hosts redirect `index.html`, and a browser will not open a response that tells of that.
  return copy ? new Response(copy.body, copy) : response;
}

worker.addEventListener("install", (event) => event.waitUntil(keepPage()));
worker.addEventListener("activate", (event) => event.waitUntil(tidy()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const [address] = request.url.split(/[?#]/);
  if (address === SITE || address === `${SITE}index.html`) {
    event.respondWith(orKept(fetch(request, { cache: "no-cache" }), `${PAGE}index.html`, 500));
  } else if (request.url.startsWith(PAGE)) {
    // A page that is still open may outlive its edition's files on the host.
    event.respondWith(orKept(fetch(request), request.url, 400));
  }
});
