"use strict";
// Filters and sorts the episodes. The address holds the state, so that a link or a reload shows the same list.
const form = document.getElementById("filter");
const body = document.querySelector("#episodes tbody");
const rows = [...body.rows].map((element) => ({
  element,
  name: element.cells[0].firstElementChild.textContent,
  facets: JSON.parse(element.dataset.facets),
  numbers: JSON.parse(element.dataset.numbers),
  words: `${element.textContent} ${element.dataset.words}`.toLowerCase(),
}));
const controls = [...form.elements].filter((control) => control.name);
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

function order(key) {
  if (key === "name") return (a, b) => byName(a.name, b.name);
  if (key === "flaky") return (a, b) => byName(b.facets.flaky[0], a.facets.flaky[0]) || byName(a.name, b.name);
  if (rows[0]?.numbers[key] !== undefined) return (a, b) => b.numbers[key] - a.numbers[key];
  const value = (row) => row.facets[key]?.[0] ?? "";
  return (a, b) => !value(a) - !value(b) || byName(value(a), value(b));
}

function show() {
  const wanted = controls.filter(({ name, value }) => value && name !== "q" && name !== "sort");
  const words = form.elements.q.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    row.element.hidden = !(
      wanted.every(({ name, value }) => row.facets[name].includes(value)) &&
      words.every((word) => row.words.includes(word))
    );
  }
  body.append(...[...rows].sort(order(form.elements.sort.value)).map((row) => row.element));
  for (const label of form.querySelectorAll(".rare")) label.hidden = !label.control.value;
  const shown = rows.filter((row) => !row.element.hidden).length;
  document.getElementById("shown").textContent = `${shown} of ${rows.length} shown`;
}

function readAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  for (const control of controls) {
    const value = state.get(control.name) ?? "";
    // A value that no episode has must give an empty list, and not the whole one.
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.add(new Option(value, value));
    }
    control.value = value;
  }
  show();
  if (controls.some((control) => control.value)) document.getElementById("episodes").scrollIntoView();
}

form.addEventListener("input", () => {
  const state = new URLSearchParams(controls.filter(({ value }) => value).map(({ name, value }) => [name, value]));
  history.replaceState(null, "", `#${String(state) || "episodes"}`);
  show();
});
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", readAddress);
// A link to the list that is already shown changes no address.
addEventListener("click", (event) => event.target.closest("a")?.getAttribute("href") === location.hash && readAddress());
form.hidden = false;
readAddress();
