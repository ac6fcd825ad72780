// Brings an author's page to life. Its preview has a student's scripts, apart from those that save drafts.

import "../echo.js";
import { attachEditors } from "../editors.js";
import "../figures.js";
import "../order.js";
import "../reading.js";
import { tellFailure } from "../requests.js";
import { form, showAs } from "./form.js";
import "./inserting.js";
import { recover } from "./keeping.js";
import { goToLine } from "./lines.js";
import "./rows.js";

const PAUSE_MS = 400;
const preview = () => document.getElementById("previewer").click();
let pause;

form.addEventListener("input", ({ target }) => {
  if (!target.name) return;
  clearTimeout(pause);
  pause = setTimeout(preview, PAUSE_MS);
});
// A check shows the preview too, and must not be displaced by one.
form.querySelector("[data-check]").addEventListener("click", () => {
  clearTimeout(pause);
  document.getElementById("preview-heading").scrollIntoView({ block: "nearest" }); // On a phone, it is far below.
});
form.addEventListener("click", async ({ target }) => {
  if (!target.matches("button[data-view]")) return;
  await showAs(target.dataset.view);
  form.querySelector(`button[data-view=${target.dataset.view}]`)?.focus();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.querySelector("[data-submit]")?.click();
});
document.addEventListener("htmx:load", ({ target }) => attachEditors(target));
// The button that asked for a preview stands outside the form, and so outside the reach of its notice.
document.addEventListener("htmx:responseError", ({ detail: { elt, xhr } }) => {
  if (elt.closest("form") || !xhr.getResponseHeader("Fitmark-Refusal")) return;
  if (xhr.status === 401) tellFailure(form, xhr.responseText);
  else document.getElementById("preview-status").innerHTML = xhr.responseText;
});

// htmx has not read the page before this.
addEventListener("DOMContentLoaded", async () => {
  await recover();
  attachEditors(document);
  preview();
  goToLine(location.hash);
});
