// Shows the chosen account's default model, and drops a name that was typed for another account.
for (const form of document.querySelectorAll("[data-model-choice]")) {
  const { account, model } = form.elements;
  const follow = () => {
    const chosen = account.selectedOptions[0].dataset;
    model.placeholder = chosen.default ?? "";
    model.readOnly = "fixed" in chosen;
  };
  account.addEventListener("change", () => {
    model.value = "";
    follow();
  });
  follow();
}
