// Opens the working behind a quoted figure, and lets a signed-in reader question a paragraph.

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
