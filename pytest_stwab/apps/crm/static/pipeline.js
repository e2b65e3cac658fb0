// The pipeline board: drawn from JSON, and changed without loading a page.
"use strict";

const filter = document.getElementById("filter");
const outcome = document.getElementById("outcome");
const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD", maximumFractionDigits: 0 });
let board = { stages: [], deals: [] };

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function say(text, failed) {
  Object.assign(outcome, { textContent: text, hidden: false, role: failed ? "alert" : "status" });
  outcome.classList.toggle("error", failed);
}

function card(deal) {
  const stages = board.stages.map((stage) => new Option(stage, stage, false, stage === deal.stage));
  const onchange = (event) => move(deal, event.target.value);
  return element("article", { className: "card", ariaLabel: deal.name },
    element("a", { href: `/opportunities/${deal.id}` }, deal.name),
    element("span", { className: "muted" }, deal.account),
    element("span", {}, `${dollars.format(deal.amount)} · ${deal.owner ?? "Nobody"}`),
    element("select", { name: "stage", ariaLabel: `Stage of ${deal.name}`, onchange }, ...stages));
}

function draw() {
  const wanted = filter.value.trim().toLowerCase();
  const deals = board.deals.filter((deal) => `${deal.name} ${deal.account} ${deal.owner}`.toLowerCase().includes(wanted));
  document.getElementById("board").replaceChildren(...board.stages.map((stage) => {
    const cards = deals.filter((deal) => deal.stage === stage).map(card);
    return element("section", { ariaLabel: stage }, element("h2", {}, `${stage} (${cards.length})`), ...cards);
  }));
}

async function call(url, options) {
  const response = await fetch(url, { ...options, headers: { Accept: "application/json", "Content-Type": "application/json" } });
  const result = await response.json();
  if (!response.ok) throw new Error(result.error);
  return result;
}

async function move(deal, stage) {
  try {
    await call(`/opportunities/${deal.id}/edit`, { method: "POST", body: JSON.stringify({ stage }) });
    deal.stage = stage;
    say(`Moved ${deal.name} to ${stage}.`, false);
  } catch (error) {
    say(`${deal.name} was not moved. ${error.message}`, true);
  }
  draw();
}

filter.addEventListener("input", draw);
call("/pipeline/deals").then((data) => { board = data; draw(); }, (error) => say(error.message, true));
