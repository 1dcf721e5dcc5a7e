// Conveniences for writing and for the pictures' actions. The forms work without them.

// As prompthistory/tags.py writes a tag.
function writeTag(prompt) {
  const held = prompt.trim().replace(/\\.?|"/gs, (found) => {
    if (found === '"') return '\\"';
    if (found === '\\"') return '\\ \\"';
    return found === "\\" ? "\\ " : found;
  });
  return `<!--img-prompt="${held}"-->`;
}

for (const maker of document.querySelectorAll("[data-tag-maker]")) {
  const text = document.getElementById(maker.dataset.tagMaker);
  const prompt = maker.querySelector("input");
  const insert = () => {
    if (!prompt.value.trim()) return prompt.focus();
    const at = text.selectionEnd;
    const before = /(^|\n)$/.test(text.value.slice(0, at)) ? "" : "\n\n";
    text.setRangeText(`${before}${writeTag(prompt.value)}\n\n`, at, at, "end");
    prompt.value = "";
    text.focus();
  };
  text.setSelectionRange(text.value.length, text.value.length);
  maker.hidden = false;
  maker.querySelector("button").addEventListener("click", insert);
  prompt.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    insert();
  });

  const saved = text.value;
  let isSaving = false;
  document.addEventListener("submit", (event) => (isSaving = !event.defaultPrevented));
  addEventListener("beforeunload", (event) => {
    if (!isSaving && text.value !== saved) event.preventDefault();
  });
}

for (const row of document.querySelectorAll("[data-tick-all]")) {
  row.hidden = false;
  row.addEventListener("change", ({ target }) => {
    for (const box of target.form.querySelectorAll("[name=positions]")) box.checked = target.checked;
  });
}

for (const form of document.querySelectorAll("[data-send-on-change]")) {
  form.querySelector("button").hidden = true;
  form.addEventListener("change", ({ target }) => {
    // The fragment gives the focus back to the list that was changed.
    form.action = `#${target.id}`;
    form.submit();
  });
}

document.addEventListener("click", ({ target }) => {
  const preset = target.closest("[data-preset]");
  if (!preset) return;
  const feedback = preset.form.elements.feedback;
  feedback.value = [feedback.value.trim(), preset.dataset.preset].filter(Boolean).join("\n");
  feedback.focus();
});

document.addEventListener("keydown", (event) => {
  // While Chinese is being typed, both keys belong to the input method.
  if (event.isComposing) return;
  if (event.key === "Escape") {
    event.target.closest(".plate")?.querySelector("[data-close]")?.click();
  }
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.target.closest("[data-send-on-enter]")?.form.requestSubmit();
  }
});

// A swap removes the element that had the focus, so the plate passes it on.
let plateInUse = null;

document.addEventListener("htmx:beforeRequest", ({ detail: { target } }) => {
  if (target.matches(".plate") && target.contains(document.activeElement)) plateInUse = target.id;
});

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.id !== plateInUse) return;
  if (document.activeElement === document.body) {
    (target.querySelector("a.picture") ?? target).focus({ preventScroll: true });
  }
  target.querySelector(".plate-actions")?.scrollIntoView({ block: "nearest" });
  plateInUse = null;
});
