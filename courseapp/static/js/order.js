// Reorders steps, by their buttons or by dragging.

let dragged = null;

function moved(step) {
  const steps = [...step.parentElement.children];
  const place = `${steps.indexOf(step) + 1} of ${steps.length}`;
  step.closest("form").querySelector("[data-moved]").textContent = `Moved to place ${place}.`;
  step.querySelector("input").dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.move) return;
  const step = target.closest("li");
  // Its neighbour is what moves, so that the button keeps the focus.
  if (target.dataset.move === "up") step.previousElementSibling && step.after(step.previousElementSibling);
  else step.nextElementSibling && step.before(step.nextElementSibling);
  moved(step);
});

document.addEventListener("dragstart", ({ target }) => {
  dragged = target.matches?.(".steps li") ? target : null;
  dragged?.classList.add("dragged");
});

document.addEventListener("dragover", (event) => {
  const over = event.target.closest?.(".steps li");
  if (!dragged || over?.parentElement !== dragged.parentElement) return;
  event.preventDefault();
  const { top, height } = over.getBoundingClientRect();
  if (over !== dragged) over[event.clientY < top + height / 2 ? "before" : "after"](dragged);
});

document.addEventListener("dragend", () => {
  if (!dragged) return;
  dragged.classList.remove("dragged");
  moved(dragged);
  dragged = null;
});
