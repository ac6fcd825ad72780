// Opens the working behind a quoted figure, lets a signed-in reader question a paragraph, and lists what is unsolved.

const askForm = document.getElementById("ask-form");

function openQuestion(paragraph) {
  if (paragraph.nextElementSibling.matches("form.thread")) return paragraph.nextElementSibling.elements.text.focus();
  const form = askForm.content.firstElementChild.cloneNode(true);
  form.elements.anchor.value = paragraph.id;
  paragraph.after(form);
  window.htmx.process(form);
  form.elements.text.focus();
}

for (const paragraph of askForm ? document.querySelectorAll(".prose") : []) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "ask", textContent: "?" });
  button.title = button.ariaLabel = "Ask about this paragraph";
  paragraph.append(button);
}

function listUnsolved(summary) {
  const cards = [...document.querySelectorAll(".exercise:not(.locked)")];
  const left = cards.filter((card) => !card.querySelector(".standing .good, [data-handed-in]"));
  const [line, list] = summary.children;
  summary.hidden = left.length === cards.length;
  line.textContent = `You have done ${cards.length - left.length} of ${cards.length}.${left.length ? " Still to solve:" : ""}`;
  list.replaceChildren();
  for (const card of left) {
    const link = Object.assign(document.createElement("a"), { href: `#${card.id}`, text: card.querySelector("h3").textContent });
    list.appendChild(document.createElement("li")).append(link);
  }
}

for (const summary of document.querySelectorAll(".unsolved")) {
  listUnsolved(summary);
  document.addEventListener("htmx:afterSettle", () => listUnsolved(summary));
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.matches("a.quoted")) {
    event.preventDefault();
    const working = document.getElementById(target.hash.slice(1));
    working.open = true;
    working.querySelector("summary").focus({ preventScroll: true });
    working.scrollIntoView({ block: "nearest" });
  } else if (target.matches(".ask")) {
    openQuestion(target.parentElement);
  } else if (target.matches("[data-cancel]")) {
    const paragraph = target.form.previousElementSibling;
    target.form.remove();
    paragraph.querySelector(".ask").focus();
  } else if (target.matches("[data-asking]")) {
    target.ariaPressed = document.body.classList.toggle("asking");
  }
});
