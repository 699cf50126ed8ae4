// Fetches the page again and swaps its content in, so that the reader keeps their place.
async function refresh() {
  const lost = /** @type {HTMLElement} */ (document.getElementById("lost"));
  try {
    const response = await fetch(".", { signal: AbortSignal.timeout(5000) });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
    const shown = document.querySelector("main");
    if (fresh && !fresh.isEqualNode(shown)) shown?.replaceWith(fresh);
    lost.hidden = fresh !== null;
  } catch {
    lost.hidden = false;
  }
  setTimeout(refresh, 2000);
}
setTimeout(refresh, 2000);
