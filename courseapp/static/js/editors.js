// Puts a code editor over each textarea of code, and fills it from an uploaded file.

import { post, refusalIn, tell, tellFailure } from "./requests.js";

const main = document.getElementById("main-script");
const editors = new WeakMap();
let bundle;

// The bundle is large, so a page fetches it only when it shows some code to edit.
function loadBundle() {
  return (bundle ??= new Promise((onload) => {
    document.head.append(Object.assign(document.createElement("script"), { src: main.dataset.editor, onload }));
  }));
}

export function attachEditors(root) {
  for (const textarea of root.querySelectorAll("textarea.code")) {
    if (textarea.closest("details:not([open])")) continue;
    const press = (button) => () => textarea.form.querySelector(button)?.click();
    loadBundle().then(() => {
      if (editors.has(textarea)) return;
      const hadFocus = document.activeElement === textarea;
      const options = { nonce: main.nonce, onRun: press("[data-run]"), onSubmit: press("[data-submit]") };
      editors.set(textarea, window.FitmarkEditor.attach(textarea, options));
      if (hadFocus) editors.get(textarea).focus();
    });
  }
}

async function setCode(form, code, notes) {
  await loadBundle();
  editors.get(form.querySelector("textarea.code")).setValue(code);
  tell(form, [...notes, "Ctrl+Z in the editor brings back what was there."].join(" "));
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
