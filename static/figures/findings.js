// Lights a finding and its outline together. Without this, the links between them still work.

function light(event) {
  const id = event.target.closest("[data-finding]")?.dataset.finding;
  for (const part of document.querySelectorAll("[data-finding]")) {
    part.classList.toggle("lit", part.dataset.finding === id);
  }
}

document.addEventListener("pointerover", light);
document.addEventListener("focusin", light);

document.addEventListener("click", (event) => {
  if (event.target.closest('a[href^="#outline-"]')) {
    document.getElementById("show-outlines").checked = true;
  }
});
