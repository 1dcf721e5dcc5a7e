// Shows only the fields that apply. Without this the form shows them all, and still works.

const form = document.querySelector("form.editor");
const data = document.getElementById("editor-data");
const COLUMN_ROLES = ["x", "y", "group", "value"];

const field = (name) => form.elements[name];

function showOptionsOfType() {
  const type = field("chart.type").value;
  for (const part of form.querySelectorAll("[data-types]")) {
    part.hidden = Boolean(type) && !part.dataset.types.split(" ").includes(type);
  }
}

function showUnitsOfPlottedColumns() {
  const pickers = ["x", "y", "value", "size"].map((role) => field(`chart.${role}`));
  const further = form.querySelectorAll('[name="chart.y.further"]:checked');
  const inUse = [...pickers, ...further].filter((input) => !input.closest("[hidden]"));
  const plotted = inUse.map((input) => input.value.toLowerCase());
  const chosenForThem = !plotted.some(Boolean);
  const slots = [...form.querySelectorAll("[data-unit-of]")];
  for (const slot of slots) {
    const isPlotted = plotted.includes(slot.dataset.unitOf.toLowerCase());
    slot.hidden = !(isPlotted || chosenForThem || "given" in slot.dataset);
  }
  document.getElementById("unit-fields")?.toggleAttribute("hidden", slots.every((s) => s.hidden));
}

function showWidths(widths) {
  for (const option of field("column").options) {
    option.dataset.name ??= option.textContent;
    const width = widths[field("journal").value][option.value];
    if (width) option.textContent = `${option.dataset.name} (${width} mm)`;
  }
}

function suggestColumns(chart = {}) {
  const [first, ...further] = [chart.y].flat();
  for (const role of COLUMN_ROLES) {
    field(`chart.${role}`).value = (role === "y" ? first : chart[role]) ?? "";
  }
  for (const box of form.querySelectorAll('[name="chart.y.further"]')) {
    box.checked = further.includes(box.value);
  }
  form.querySelector(".further").open = further.length > 0;
}

if (data) {
  const { suggestions, widths } = JSON.parse(data.textContent);
  // Columns follow the type only until the person has picked one.
  let suggests = "suggests" in form.dataset;
  const update = () => {
    showOptionsOfType();
    showUnitsOfPlottedColumns();
    showWidths(widths);
  };
  form.addEventListener("change", ({ target }) => {
    if (target.closest("#columns, .further")) suggests = false;
    if (target.name === "chart.type" && suggests) suggestColumns(suggestions[target.value]);
    update();
  });
  update();
  // Going back restores the fields after this script has run.
  addEventListener("pageshow", update);
}
