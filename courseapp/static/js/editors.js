// Puts a code editor over each textarea of code, and fills it from an uploaded file.

import { post, refusalIn, tell, tellFailure } from "./requests.js";

const main = document.getElementById("main-script");
const editors = new WeakMap();
let bundle;

// The bundle is large, so a page fetches it only when it shows some code to edit.
// If it does not come, the plain textarea serves.
function loadBundle() {
  return (bundle ??= new Promise((done) => {
    const script = { src: main.dataset.editor, onload: done, onerror: done };
    document.head.append(Object.assign(document.createElement("script"), script));
  }));
}

export function selectionIn(textarea) {
  return editors.get(textarea)?.view.state.selection.main ?? { from: textarea.selectionStart, to: textarea.selectionEnd };
}

export function attachEditors(root) {
  for (const textarea of root.querySelectorAll("textarea.code")) {
    if (textarea.closest("details:not([open])")) continue;
    const press = (button) => () => textarea.form.querySelector(button)?.click();
    loadBundle().then(() => {
      if (!window.FitmarkEditor || editors.has(textarea)) return;
      const hadFocus = document.activeElement === textarea;
      const options = { nonce: main.nonce, onRun: press("[data-run]"), onSubmit: press("[data-submit]") };
      editors.set(textarea, window.FitmarkEditor.attach(textarea, options));
      if (hadFocus) editors.get(textarea).focus();
    });
  }
}

async function setCode(form, code, notes) {
  await loadBundle();
  const textarea = form.querySelector("textarea.code");
  if (editors.has(textarea)) {
    editors.get(textarea).setValue(code);
    notes.push("Ctrl+Z in the editor brings back what was there.");
  } else {
    textarea.value = code;
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  }
  tell(form, notes.join(" "));
}

async function upload(picker) {
  const [form, file] = [picker.form, picker.files[0]];
  if (!file) return;
  const response = await post(form, "upload", { file }).catch(() => null);
  picker.value = "";
  if (!response?.ok) return tellFailure(form, await refusalIn(response));
  const { source, notes } = await response.json();
  setCode(form, source, [`The code of ${file.name} is in the editor, and is not submitted yet.`, ...notes]);
}

document.addEventListener("toggle", ({ target }) => attachEditors(target), true);
document.addEventListener("change", ({ target }) => target.matches(".editing [type=file]") && upload(target));
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-upload]")) target.nextElementSibling.click();
  if (target.matches("[data-restart]")) setCode(target.form, target.form.querySelector(".code").dataset.starter, []);
});
