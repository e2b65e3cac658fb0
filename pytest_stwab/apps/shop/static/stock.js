// The stock count: rows come a few at a time, and each is saved without loading a page.
"use strict";

const [filter, rows, more, count] = ["filter", "rows", "more", "count"].map((id) => document.getElementById(id));
let latest = 0;

function row(variant) {
  const stock = cell(String(variant.stock), "kind-int");
  const input = element("input", { name: "counted", inputMode: "numeric", required: true, ariaLabel: `Counted ${variant.sku}` });
  async function onsubmit(event) {
    event.preventDefault();
    const counted = input.value;
    try {
      await call(`/variants/${variant.id}/adjust`, { method: "POST", body: JSON.stringify({ counted }) });
      stock.textContent = counted;
      say(`${variant.sku} now has ${counted} in stock.`, false);
    } catch (error) {
      say(`${variant.sku} was not saved. ${error.message}`, true);
    }
  }
  return element("tr", {},
    cell(element("a", { href: `/variants/${variant.id}` }, variant.sku)),
    cell(variant.product), cell(variant.colour), cell(variant.size), stock,
    cell(element("form", { onsubmit }, input, element("button", { ariaLabel: `Save ${variant.sku}` }, "Save"))));
}

async function load(from) {
  const mine = ++latest;
  try {
    const found = await call(`/stock/rows?${new URLSearchParams({ q: filter.value, from })}`);
    if (mine !== latest) return;
    if (!from) rows.replaceChildren();
    rows.append(...found.rows.map(row));
    count.textContent = `${rows.children.length} of ${found.total}`;
    more.hidden = rows.children.length >= found.total;
  } catch (error) {
    say(error.message, true);
  }
}

filter.addEventListener("input", () => load(0));
more.addEventListener("click", () => load(rows.children.length));
load(0);
