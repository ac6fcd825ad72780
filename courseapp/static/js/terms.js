// Gives a term's meaning under its paragraph, so that looking a word up does not lose the reader their place.

const notes = new WeakMap();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function close(term) {
  notes.get(term).remove();
  notes.delete(term);
  term.ariaExpanded = false;
  term.focus();
}

function open(term) {
  const closer = element("button", { type: "button", className: "link", onclick: () => close(term) }, "Close");
  const note = element(
    "span",
    { className: "meaning", role: "note", tabIndex: -1, onkeydown: ({ key }) => key === "Escape" && close(term) },
    element("strong", {}, term.textContent),
    `: ${term.title}`,
    element("span", { className: "row" }, closer, element("a", { href: term.href }, "Glossary")),
  );
  (term.closest("p, li") ?? term.closest(".prose, .heading")).append(note);
  notes.set(term, note);
  term.ariaExpanded = true;
  note.focus({ preventScroll: true });
  note.scrollIntoView({ block: "nearest" });
}

for (const term of document.querySelectorAll("a.term")) {
  term.ariaExpanded = false;
  term.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    (notes.has(term) ? close : open)(term);
  });
}
