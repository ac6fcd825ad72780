// Puts an image, an exercise, a figure or a working into the text that was last being written.

import { selectionIn } from "../editors.js";
import { post, refusalIn, tell, tellFailure } from "../requests.js";
import { form } from "./form.js";

const TAKES_MARKDOWN = "[data-language=markdown], .text-box textarea";
let last = null;

// With one empty line on each side, counting those that are there already.
function asBlock(text, before, after) {
  const above = before ? 2 - before.slice(-2).match(/\n*$/)[0].length : 0;
  const below = after.trim() ? 2 - after.match(/^\n{0,2}/)[0].length : Number(!after);
  return "\n".repeat(above) + text.trim() + "\n".repeat(below);
}

function insert(text) {
  const textarea = last?.isConnected ? last : form.querySelector(TAKES_MARKDOWN);
  // With no cursor to go by, it goes at the end.
  const at = textarea === last ? null : textarea.value.length;
  const { from, to } = at === null ? selectionIn(textarea) : { from: at, to: at };
  const block = textarea.matches(".code") ? asBlock(text, textarea.value.slice(0, from), textarea.value.slice(to)) : text;
  if (textarea.hidden) {
    if (at !== null) textarea.dispatchEvent(new CustomEvent("editor:select", { detail: [at, at] }));
    return textarea.dispatchEvent(new CustomEvent("editor:insert", { detail: block }));
  }
  textarea.setRangeText(block, from, to, "end");
  textarea.dispatchEvent(new Event("input", { bubbles: true }));
  textarea.focus();
}

// Returns whether it worked.
async function insertFrom(address, fields) {
  const response = await post(form, `../../${address}`, fields).catch(() => null);
  if (response?.ok) insert((await response.json()).markdown);
  else tellFailure(form, await refusalIn(response));
  return response?.ok;
}

async function upload(picker) {
  const file = picker.files[0];
  if (!file) return;
  if (await insertFrom("new/image/upload", { file })) tell(form, "Now say what the image shows, between the square brackets.");
  picker.value = "";
}

function insertOffer({ value, dataset: { snippet } }) {
  tell(form, "");
  if (snippet) insertFrom(`data/${encodeURIComponent(value)}/snippet`, { insert: snippet });
  else insert(`{{ exercise ${value} }}`);
}

form.addEventListener("focusin", ({ target }) => {
  const textarea = target.closest(".cm-editor")?.previousElementSibling ?? target;
  if (textarea.matches(TAKES_MARKDOWN)) last = textarea;
});
form.addEventListener("change", ({ target }) => target.matches("[data-image]") && upload(target));
form.addEventListener("click", ({ target }) => {
  if (target.matches("[data-pick-image]")) target.nextElementSibling.click();
  if (target.matches("[data-insert]")) insertOffer(target.previousElementSibling.selectedOptions[0]);
});
