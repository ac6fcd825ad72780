// Brings a page's exercises, figures and workings to life. The marking is all done on the server.

import { restoreDraft } from "./drafts.js";
import "./echo.js";
import { attachEditors } from "./editors.js";
import "./figures.js";
import "./order.js";
import "./reading.js";
import "./requests.js";

function enliven(root) {
  root.querySelectorAll("form[data-draft]").forEach(restoreDraft);
  attachEditors(root);
}

enliven(document);
document.addEventListener("htmx:load", ({ target }) => {
  if (target.matches(".exercise")) enliven(target);
});
