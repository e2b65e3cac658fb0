// The best sellers of a month.
"use strict";

const [month, by] = ["month", "by"].map((id) => document.getElementById(id));
const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const query = () => String(new URLSearchParams({ month: month.value, by: by.value }));

async function draw() {
  const asked = query();
  try {
    const sales = await call(`/reports/sales?${asked}`);
    if (asked !== query()) return;
    document.getElementById("rows").replaceChildren(...sales.map(({ name, units, revenue }) => element("tr", {},
      cell(name), cell(String(units), "kind-int"), cell(dollars.format(revenue), "kind-money"),
      cell(element("div", { className: "bar", style: `width: ${100 * revenue / sales[0].revenue}%` })))));
  } catch (error) {
    say(error.message, true);
  }
}

month.addEventListener("change", draw);
by.addEventListener("change", draw);
draw();
