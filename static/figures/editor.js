// Shows only the fields that apply. Without this the form shows them all, and still works.

const form = document.querySelector("form.editor");
const data = document.getElementById("editor-data");
const COLUMN_ROLES = ["x", "y", "group", "value", "event", "subject", "se", "lower", "upper", "label"];

const { suggestions, types, widths } = JSON.parse(data?.textContent ?? "{}");

const field = (name) => form.elements[name];
const chosenType = () => types[field("chart.type").value] ?? { choices: {}, yHasUnit: true };

function showOptionsOfType() {
  const type = field("chart.type").value;
  for (const part of form.querySelectorAll("[data-types]")) {
    part.hidden = Boolean(type) && !part.dataset.types.split(" ").includes(type);
  }
  for (const option of ["compare", "error"]) offerOnly(`chart.${option}`, chosenType().choices[option]);
}

function offerOnly(name, values) {
  for (const option of field(name).options) {
    option.hidden = option.disabled = Boolean(option.value && values) && !values.includes(option.value);
    if (option.disabled && option.selected) field(name).value = "";
  }
}

function plottedColumns(...roles) {
  const inputs = roles.flatMap((role) => [...form.querySelectorAll(`[name="chart.${role}"]`)]);
  const inUse = inputs.filter((input) => input.checked !== false && !input.closest("[hidden]"));
  return inUse.map((input) => input.value.toLowerCase()).filter(Boolean);
}

function showUnitsOfPlottedColumns() {
  const slots = [...form.querySelectorAll("[data-unit-of]")];
  const keyOf = (slot) => slot.dataset.unitOf.toLowerCase();
  const shared = chosenType().isGrid ? "value" : "y";
  const has = (key) => slots.some((slot) => keyOf(slot) === key);
  let ys = plottedColumns("y", "y.further");
  // Several columns on one axis have one unit.
  if (ys.length > 1 && has(shared) && ys.some(has)) ys = [shared];
  if (!chosenType().yHasUnit) ys = [];
  const layers = [...form.querySelectorAll('[name^="chart.layers."][name$=".y"]')];
  const roles = layers.map((input) => input.name.replace("chart.", ""));
  const wanted = [...plottedColumns("x", "value", "size", ...roles), ...ys];
  for (const slot of slots) {
    const isWanted = wanted.length === 0 || wanted.includes(keyOf(slot));
    slot.hidden = !(isWanted || slot.querySelector("input").value);
  }
  document.getElementById("unit-fields")?.toggleAttribute("hidden", slots.every((s) => s.hidden));
}

// Columns such as WT and KO name the groups, and do not say what was measured.
function askWhatWasMeasured() {
  const label = field("chart.yLabel");
  const isNeeded = plottedColumns("y", "y.further").length > 1 && !chosenType().isGrid;
  label.dataset.usual ??= label.placeholder;
  label.placeholder = isNeeded ? label.dataset.question : label.dataset.usual;
  if (isNeeded && !label.value) label.closest("details").open = true;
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
    const input = field(`chart.${role}`);
    input.value = (role === "y" ? first : chart[role]) ?? "";
    if (input.value) input.closest("details")?.toggleAttribute("open", true);
  }
  for (const box of form.querySelectorAll('[name="chart.y.further"]')) {
    box.checked = further.includes(box.value);
  }
  form.querySelector(".further").open = further.length > 0;
}

function showOptionsOfMap() {
  const type = field("map.type").value;
  for (const part of form.querySelectorAll("[data-types]")) {
    part.hidden = Boolean(type && part.dataset.types) && part.dataset.types !== type;
  }
}

if (field("map.type")) {
  form.addEventListener("change", showOptionsOfMap);
  addEventListener("pageshow", showOptionsOfMap);
  showOptionsOfMap();
}

if (data) {
  // Columns follow the type only until the person has picked one.
  let suggests = "suggests" in form.dataset;
  const update = () => {
    showOptionsOfType();
    showUnitsOfPlottedColumns();
    askWhatWasMeasured();
    showWidths(widths);
  };
  form.addEventListener("change", ({ target }) => {
    const isRole = COLUMN_ROLES.some((role) => target.name === `chart.${role}`);
    if (isRole || target.closest(".further")) suggests = false;
    if (target.name === "chart.type" && suggests) suggestColumns(suggestions[target.value]);
    update();
  });
  update();
  // Going back restores the fields after this script has run.
  addEventListener("pageshow", update);
}
