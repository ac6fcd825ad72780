// Brings a page's exercises, figures and workings to life. The marking is all done on the server.

import "./clock.js";
import { restoreDraft, showStranded } from "./drafts.js";
import "./echo.js";
import { attachEditors } from "./editors.js";
import "./figures.js";
import "./order.js";
import "./reading.js";
import "./requests.js";
import "./terms.js";

function enliven(root) {
  root.querySelectorAll("form[data-draft]").forEach(restoreDraft);
  attachEditors(root);
}

enliven(document);
document.querySelectorAll("[data-stranded]").forEach(showStranded);
document.addEventListener("htmx:load", ({ target }) => {
  if (target.matches(".exercise")) enliven(target);
  // The form that had the focus has just been replaced.
  if (target.matches(".thread")) target.focus();
  // A verdict may land below the fold. A reader who has moved on is left where they are.
  if (target.matches(".verdict") && target.closest("form")?.contains(document.activeElement)) {
    (target.querySelector(".reason, .remarks li") ?? target).scrollIntoView({ block: "nearest" });
  }
});
