// A slider's move fetches the figure's next frame.

import { fetchLatest } from "./latest.js";

function show(figure, sliders, html) {
  figure.classList.toggle("stale", html === null);
  const spoken = figure.querySelector("[data-spoken]");
  spoken.className = html === null ? "quiet bad" : "unseen";
  if (html === null) return (spoken.textContent = "The figure could not be drawn again. Check your connection, and move the slider.");
  figure.querySelector(".frame").outerHTML = html;
  figure.querySelectorAll(".frame data").forEach(({ value }, place) => {
    sliders[place].setAttribute("aria-valuetext", value);
    sliders[place].nextElementSibling.textContent = value;
  });
  spoken.textContent = figure.querySelector(".panels").getAttribute("aria-label");
}

document.addEventListener("input", ({ target }) => {
  const figure = target.closest("[data-frames]");
  if (!figure) return;
  const sliders = [...figure.querySelectorAll("[type=range]")];
  const address = () => figure.dataset.frames + sliders.map((slider) => `&at=${slider.value}`).join("");
  fetchLatest(figure, address, (html) => show(figure, sliders, html));
});
