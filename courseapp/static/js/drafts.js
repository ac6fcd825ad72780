// A draft goes into this browser's storage at every keystroke, and leaves it once the server has a copy.

import { post, refusalIn, tellFailure } from "./requests.js";

const PAUSE_MS = 700;
const RETRY_MS = 8000;
const timers = new WeakMap();
const sending = new WeakSet();

const keyOf = (form, name = form.dataset.draft) => `fitmark ${form.elements.owner.value} ${name}`;
const draftOf = (form) => JSON.stringify(new FormData(form).getAll("answer"));
const say = (form, text) => (form.querySelector("[data-saved]").textContent = text);

// Storage may be full, or switched off.
function withStorage(use) {
  try {
    return use(localStorage) ?? true;
  } catch {
    return false;
  }
}

function sendAfter(form, delay) {
  clearTimeout(timers.get(form));
  timers.set(form, setTimeout(() => send(form), delay));
}

async function send(form) {
  if (sending.has(form)) return sendAfter(form, PAUSE_MS); // In order, so that an old draft never wins.
  timers.delete(form);
  sending.add(form);
  const draft = draftOf(form);
  const response = await post(form, "draft").catch(() => null);
  sending.delete(form);
  if (response?.ok) {
    if (draftOf(form) !== draft) return;
    withStorage(() => sessionStorage.setItem(keyOf(form), JSON.stringify({ draft, savedAt: Date.now() })));
    withStorage((storage) => storage.removeItem(keyOf(form)));
    say(form, "Draft saved");
    return;
  }
  const isKept = withStorage((storage) => storage.getItem(keyOf(form)) !== null);
  say(form, isKept ? "Draft kept on this device only" : "Draft not saved");
  const refusal = await refusalIn(response);
  if (refusal) tellFailure(form, refusal);
  else sendAfter(form, RETRY_MS);
}

function fill(form, values) {
  [...form.querySelectorAll("[name=answer]")].forEach((field, place) => {
    if (field.matches("[type=radio], [type=checkbox]")) field.checked = values.includes(field.value);
    else if (field.type !== "hidden") field.value = values[place] ?? "";
  });
  const steps = form.querySelector(".steps");
  for (const value of steps ? values : []) steps.append(steps.querySelector(`[value="${Number(value)}"]`).parentElement);
}

// A draft that was saved while this page was on its way may be newer than the one that the page holds.
function savedMeanwhile(form) {
  const saved = JSON.parse(sessionStorage.getItem(keyOf(form)));
  sessionStorage.removeItem(keyOf(form));
  return saved?.savedAt >= Math.floor(performance.timeOrigin) ? saved.draft : null;
}

export function restoreDraft(form) {
  const unsent = withStorage((storage) => storage.getItem(keyOf(form)) ?? savedMeanwhile(form));
  if (typeof unsent !== "string") return;
  fill(form, JSON.parse(unsent));
  form.querySelector("[name=answer]").dispatchEvent(new Event("input", { bubbles: true }));
}

function sendAll() {
  for (const form of document.querySelectorAll("form[data-draft]")) {
    if (!timers.has(form)) continue;
    clearTimeout(timers.get(form));
    send(form);
  }
}

document.addEventListener("input", ({ target }) => {
  const form = target.closest("form[data-draft]");
  if (!form || target.name !== "answer") return;
  withStorage((storage) => storage.setItem(keyOf(form), draftOf(form)));
  say(form, "Saving…");
  sendAfter(form, PAUSE_MS);
});
// A reopened answer must not be covered by a draft that is still in this browser.
document.addEventListener("submit", ({ target }) => {
  if (!target.dataset.reopens) return;
  const prefix = keyOf(target, target.dataset.reopens);
  withStorage((storage) => Object.keys(storage).forEach((key) => key.startsWith(prefix) && storage.removeItem(key)));
});
addEventListener("online", sendAll);
addEventListener("pagehide", sendAll);
