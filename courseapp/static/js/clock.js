// Counts down a sitting. It only shows the time: the server keeps it, and is asked again now and then.

import { hurry } from "./drafts.js";

const ASK_EVERY_MS = 60000;
const HURRY_SECONDS = 10;
const WARNINGS = [600, 300, 60];
const DAY_SECONDS = 86400;

function inWords(seconds) {
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const twoDigits = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(seconds % 60)} left`;
}

function keepTime(clock) {
  const [face, voice] = clock.children;
  const ending = face.textContent;
  // Until the work is due, a count to the end of late work would promise time that costs marks.
  const countFrom = Math.min(DAY_SECONDS, clock.dataset.lateSeconds ?? Infinity);
  let [end, isAsking, before] = [0, false, Infinity];
  const set = (seconds) => (end = performance.now() + (seconds ?? Infinity) * 1000);

  async function ask() {
    if (isAsking) return;
    isAsking = true;
    const reply = await fetch(`${clock.dataset.clock}clock`).then((response) => response.json()).catch(() => null);
    // Only the server's word ends the sitting, so a student who is offline keeps what is on the page.
    if (reply?.has_ended) return location.assign(clock.dataset.clock);
    if (reply) set(reply.seconds);
    setTimeout(() => (isAsking = false), reply?.seconds ? 0 : 1000);
  }

  function tick() {
    const seconds = Math.max(Math.ceil((end - performance.now()) / 1000), 0);
    face.textContent = seconds >= countFrom ? ending : seconds ? inWords(seconds) : "Time is up";
    clock.classList.toggle("ending", seconds <= WARNINGS[1]);
    const passed = WARNINGS.findLast((warning) => seconds <= warning && before > warning);
    if (passed) voice.textContent = `${Math.ceil(seconds / 60)} min left.`;
    before = seconds;
    hurry(seconds <= HURRY_SECONDS);
    if (!seconds) ask();
  }

  set(Number(clock.dataset.seconds));
  tick();
  setInterval(tick, 250);
  setInterval(ask, ASK_EVERY_MS);
  addEventListener("online", ask);
  document.addEventListener("visibilitychange", () => document.hidden || ask());
}

document.querySelectorAll("[data-clock]").forEach(keepTime);
