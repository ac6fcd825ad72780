// A draft goes into this browser's storage at every keystroke, and leaves it once the server has a copy.

import { post, refusalIn, tell, tellFailure } from "./requests.js";

const PAUSE_MS = 700;
const RETRY_MS = 8000;
const LONGEST_WAIT_MS = 5000; // Someone who types without a pause must be saved too.
const timers = new WeakMap();
const sending = new WeakMap();
const unsaved = new Map(); // Each form with changes that the server lacks, and since when.
const troubled = new Set(); // Each form whose last save failed.
const submitted = new WeakMap(); // What each form last submitted.
let isHurried = false;

const keyFor = (owner, name) => `fitmark ${owner} ${name}`;
const keyOf = (form, name = form.dataset.draft) => keyFor(form.elements.owner.value, name);
const draftOf = (form) => JSON.stringify(new FormData(form).getAll("answer"));

function say(form, text) {
  const [own, all] = [form.querySelector("[data-saved]"), document.querySelector("[data-all-saved]")];
  // "Draft saved" beside a verdict would make the student doubt that the answer went in.
  own.textContent = submitted.get(form) === draftOf(form) ? "" : text;
  own.classList.toggle("bad", troubled.has(form));
  if (!all) return;
  all.textContent = troubled.size ? "Not all is saved" : unsaved.size ? "Saving…" : "All saved";
  all.classList.toggle("bad", troubled.size > 0);
}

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
  timers.set(form, setTimeout(() => send(form), isHurried ? Math.min(delay / 10, 300) : delay));
}

async function send(form) {
  if (sending.has(form)) return sendAfter(form, PAUSE_MS); // In order, so that an old draft never wins.
  timers.delete(form);
  const draft = draftOf(form);
  sending.set(form, post(form, "draft").catch(() => null));
  unsaved.set(form, Date.now());
  const response = await sending.get(form);
  sending.delete(form);
  if (response?.ok) {
    if (draftOf(form) !== draft) return;
    unsaved.delete(form);
    if (troubled.delete(form)) tell(form, "");
    withStorage(() => sessionStorage.setItem(keyOf(form), JSON.stringify({ draft, savedAt: Date.now() })));
    withStorage((storage) => storage.removeItem(keyOf(form)));
    say(form, "Draft saved");
    return;
  }
  const isKept = withStorage((storage) => storage.getItem(keyOf(form)) !== null);
  troubled.add(form);
  say(form, isKept ? "Draft kept on this device only" : "Draft not saved");
  const refusal = await refusalIn(response);
  if (refusal) tellFailure(form, refusal);
  if (!refusal || response.status === 401) sendAfter(form, RETRY_MS);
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
  form.querySelector("[name=answer]").dispatchEvent(new CustomEvent("input", { bubbles: true, detail: "restored" }));
}

// After a sitting has ended, its student is told of anything that this browser could not send.
export function showStranded(notice) {
  const unsent = withStorage((storage) => storage.getItem(keyFor(notice.dataset.owner, notice.dataset.stranded)));
  if (typeof unsent !== "string") return;
  notice.querySelector("pre")?.append(JSON.parse(unsent).join("\n"));
  notice.hidden = false;
}

function sendAll() {
  const sendNow = async (form) => {
    if (sending.has(form)) await sending.get(form);
    clearTimeout(timers.get(form));
    if (unsaved.has(form) && form.isConnected) await send(form);
  };
  return Promise.all([...unsaved.keys()].map(sendNow));
}

// In the last seconds of a sitting, nothing waits for a pause in the typing.
export function hurry(isNow) {
  if (isNow && !isHurried) sendAll();
  isHurried = isNow;
}

document.addEventListener("input", ({ target, detail }) => {
  const form = target.closest("form[data-draft]");
  if (!form || target.name !== "answer") return;
  withStorage((storage) => storage.setItem(keyOf(form), draftOf(form)));
  if (!unsaved.has(form)) unsaved.set(form, Date.now());
  if (!troubled.has(form)) say(form, "Saving…");
  // A restored draft may well be the answer that was judged.
  if (detail !== "restored") form.querySelector(".verdict")?.toggleAttribute("data-outdated", true);
  sendAfter(form, Date.now() - unsaved.get(form) > LONGEST_WAIT_MS ? 0 : PAUSE_MS);
});
document.addEventListener("htmx:beforeRequest", ({ detail: { elt: form, xhr } }) => {
  if (!form.matches("form[data-draft]")) return;
  const answer = draftOf(form);
  xhr.addEventListener("load", () => {
    if (xhr.status !== 200) return;
    submitted.set(form, answer);
    if (answer === draftOf(form)) say(form, "");
  });
});
// What is handed in must be what is on the page.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("[data-after-saving]");
  if (!link) return;
  event.preventDefault();
  await sendAll();
  if (!unsaved.size || confirm("Some changes are not saved, and will not be marked. Go on?")) location.assign(link.href);
});
// A reopened answer must not be covered by a draft that is still in this browser.
document.addEventListener("submit", ({ target }) => {
  if (!target.dataset.reopens) return;
  const prefix = keyOf(target, target.dataset.reopens);
  withStorage((storage) => Object.keys(storage).forEach((key) => key.startsWith(prefix) && storage.removeItem(key)));
});
addEventListener("online", sendAll);
addEventListener("pagehide", sendAll);
// A phone may end a hidden page without warning, and a student may come back from signing in on another tab.
document.addEventListener("visibilitychange", sendAll);
