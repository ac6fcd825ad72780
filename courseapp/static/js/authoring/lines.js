// Leads from a problem to its field in the form, or to its line, which is named as in #md-12 or #py-3.

import { showAs, viewOf } from "./form.js";

export async function goToLine(hash) {
  const [, file, number] = hash.match(/^#(md|py)-(\d+)$/) ?? [];
  if (!file || (file === "md" && viewOf() === "form" && !(await showAs("text")))) return;
  const textarea = document.getElementById(`file-${file}`);
  if (!textarea) return;
  textarea.closest("details")?.setAttribute("open", "");
  const lines = textarea.value.split("\n").slice(0, number);
  const end = lines.join("\n").length;
  const span = [end - (lines.at(-1) ?? "").length, end];
  const select = () => textarea.dispatchEvent(new CustomEvent("editor:select", { detail: span }));
  if (textarea.hidden) return select();
  textarea.addEventListener("editor:ready", select);
  textarea.focus();
  textarea.setSelectionRange(...span);
}

function goToField(field) {
  field.closest("details")?.setAttribute("open", "");
  const editor = field.hidden && field.nextElementSibling.querySelector(".cm-content");
  (editor || field.querySelector("textarea, input:not([type=hidden]), button") || field).focus();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-line]");
  if (!link) return;
  event.preventDefault();
  const field = document.getElementById(`box-${link.dataset.field}`);
  if (field) goToField(field);
  else goToLine(link.hash);
});
