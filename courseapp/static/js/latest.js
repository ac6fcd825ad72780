// Asks for the newest state with at most one request under way, so that fast input builds no queue.

const busy = new WeakSet();

export async function fetchLatest(element, address, show) {
  if (busy.has(element)) return;
  busy.add(element);
  let asked;
  while (asked !== address()) {
    asked = address();
    show(await fetch(asked).then((response) => (response.ok && !response.redirected ? response.text() : null)).catch(() => null));
  }
  busy.delete(element);
}
