// Keeps the class's progress up to date while staff watch. Reloading the page does the same.

const SECONDS = 10;
const box = document.querySelector("[data-watch]");

async function refresh() {
  if (!box.checked || document.hidden) return;
  const reply = await fetch(location.href);
  const fresh = new DOMParser().parseFromString(await reply.text(), "text/html");
  const parts = [...document.querySelectorAll("[data-live]")].map((old) => [old, fresh.getElementById(old.id)]);
  if (!parts.every(([, now]) => now)) throw new Error("The sign-in has ended, or the site is in trouble.");
  for (const [old, now] of parts) {
    // Someone who is moving through it by keyboard keeps their place.
    if (old.querySelector(":focus-visible") || old.innerHTML === now.innerHTML) continue;
    const left = old.querySelector(".scrolls")?.scrollLeft;
    old.replaceWith(now);
    now.querySelector(".scrolls")?.scrollTo({ left });
  }
}

async function watch() {
  const warning = document.querySelector("[data-stale]");
  warning.hidden = await refresh().then(() => true, () => false);
  setTimeout(watch, SECONDS * 1000);
}

if (box) {
  box.closest("label").hidden = false;
  setTimeout(watch, SECONDS * 1000);
}
