// A large table takes seconds to read, and a second press would make a second figure.

const SECONDS_UNTIL_IT_MAY_BE_SENT_AGAIN = 20;

function release() {
  for (const button of document.querySelectorAll("button[aria-busy]")) {
    button.removeAttribute("aria-busy");
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || event.defaultPrevented) return;
  if (form.querySelector("button[aria-busy]")) return event.preventDefault();
  event.submitter?.setAttribute("aria-busy", "true");
  setTimeout(release, SECONDS_UNTIL_IT_MAY_BE_SENT_AGAIN * 1000);
});

addEventListener("pageshow", release);
