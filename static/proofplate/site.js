// Small conveniences. Every page works without them.

const openMenus = () => document.querySelectorAll("details.menu[open]");

document.addEventListener("click", (event) => {
  for (const menu of openMenus()) {
    if (!menu.contains(event.target)) menu.open = false;
  }
  const button = event.target.closest("[data-copy]");
  if (button) copy(button);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  for (const menu of openMenus()) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

async function copy(button) {
  const source = document.querySelector(button.dataset.copy);
  // Plain HTTP has no clipboard, so the text is at least left selected.
  getSelection().selectAllChildren(source);
  if (!navigator.clipboard) return;
  await navigator.clipboard.writeText(source.textContent);
  button.textContent = button.dataset.copied;
}

// A second press on a slow form would make, import or pay for the same thing twice.

const SECONDS_UNTIL_IT_MAY_BE_SENT_AGAIN = 60;

function releaseButtons() {
  for (const button of document.querySelectorAll("button[aria-busy]")) {
    button.removeAttribute("aria-busy");
  }
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  // After a download the page stays, and nothing would say that the wait is over.
  if (form.method !== "post" || event.defaultPrevented || "downloads" in form.dataset) return;
  if ([...form.elements].some((each) => each.matches("[aria-busy]"))) return event.preventDefault();
  event.submitter?.setAttribute("aria-busy", "true");
  setTimeout(releaseButtons, SECONDS_UNTIL_IT_MAY_BE_SENT_AGAIN * 1000);
});

addEventListener("pageshow", releaseButtons);

// While the browser waits for a page or a download, say what the server is doing for it.

const longWork = document.getElementById("long-work");
const MILLISECONDS_BETWEEN_ASKING = 700;
// A large file is still being sent for a while before the server has anything to say.
const TIMES_TO_ASK_IN_VAIN = { withFile: 170, otherwise: 3 };
let asking;

function watchLongWork(triesLeft) {
  clearTimeout(asking);
  asking = setTimeout(async () => {
    const reply = await fetch(longWork.dataset.url).catch(() => null);
    const stage = reply?.ok && !reply.redirected ? await reply.text() : "";
    longWork.hidden = !stage;
    longWork.firstChild.textContent = stage;
    if (stage || triesLeft > 1) watchLongWork(stage ? 1 : triesLeft - 1);
  }, MILLISECONDS_BETWEEN_ASKING);
}

if (longWork) {
  document.addEventListener("submit", ({ target, defaultPrevented }) => {
    const hasFile = [...target.elements].some((each) => each.files?.length);
    if (!defaultPrevented) watchLongWork(TIMES_TO_ASK_IN_VAIN[hasFile ? "withFile" : "otherwise"]);
  });
  document.addEventListener("click", ({ target }) => {
    if (target.closest("a[href]:not([href^='#'])")) watchLongWork(TIMES_TO_ASK_IN_VAIN.otherwise);
  });
  addEventListener("pagehide", () => {
    clearTimeout(asking);
    longWork.hidden = true;
  });
}

// htmx swaps nothing in when a request fails, so say why at the top of the page.

const messages = document.getElementById("messages");

function showFailure(text) {
  if (document.getElementById("request-failure")?.textContent === text) return;
  clearFailure();
  const notice = document.createElement("p");
  Object.assign(notice, { id: "request-failure", className: "notice error", textContent: text });
  messages.append(notice);
  notice.scrollIntoView({ block: "nearest" });
}

function clearFailure() {
  document.getElementById("request-failure")?.remove();
}

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  try {
    const { message, suggestion } = JSON.parse(xhr.responseText).error;
    showFailure([message, suggestion].filter(Boolean).join(" "));
  } catch {
    showFailure(messages.dataset.offline);
  }
});

document.addEventListener("htmx:sendError", () => showFailure(messages.dataset.offline));

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  if (detail.successful) clearFailure();
});
