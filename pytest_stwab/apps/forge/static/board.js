// The issue board: drawn from JSON, with the project in the address's hash, and changed without loading a page.
"use strict";

const project = document.getElementById("project");
const outcome = document.getElementById("outcome");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function say(text, failed) {
  Object.assign(outcome, { textContent: text, hidden: false, role: failed ? "alert" : "status" });
  outcome.classList.toggle("error", failed);
}

async function call(url, options) {
  const response = await fetch(url, { ...options, headers: { Accept: "application/json", "Content-Type": "application/json" } });
  const result = await response.json();
  if (!response.ok) throw new Error(result.error);
  return result;
}

async function change(issue, fields, done) {
  try {
    await call(`/issues/${issue.id}/edit`, { method: "POST", body: JSON.stringify(fields) });
    say(`#${issue.id} ${done}.`, false);
  } catch (error) {
    say(`#${issue.id} was not changed. ${error.message}`, true);
  }
  await draw();
}

function card(issue, stages) {
  const item = (label, onclick) => element("button", { type: "button", role: "menuitem", onclick }, label);
  const moves = stages.filter((stage) => stage !== issue.stage)
    .map((stage) => item(`Move to ${stage}`, () => change(issue, { stage }, `is now in ${stage}`)));
  const assign = item("Assign…", () => {
    const assignee = prompt("Assign to (full name)", issue.assignee ?? "");
    if (assignee !== null) change(issue, { assignee }, `is assigned to ${assignee || "nobody"}`);
  });
  return element("article", { className: "card", ariaLabel: issue.title },
    element("a", { href: `/issues/${issue.id}` }, issue.title),
    element("span", { className: "muted" }, `#${issue.id} · ${issue.label ?? "no label"} · ${issue.assignee ?? "Nobody"}`),
    element("div", { className: "menu" },
      element("button", { type: "button", ariaHasPopup: "menu", ariaExpanded: "false", ariaLabel: `Actions for #${issue.id}` }),
      element("div", { role: "menu", hidden: true }, assign, ...moves)));
}

async function draw() {
  const name = project.value;
  try {
    const { stages, cards } = await call(`/board/cards?project=${encodeURIComponent(name)}`);
    if (name !== project.value) return;
    document.getElementById("board").replaceChildren(...stages.map((stage) => {
      const here = cards.filter((issue) => issue.stage === stage).map((issue) => card(issue, stages));
      return element("section", { ariaLabel: stage }, element("h2", {}, `${stage} (${here.length})`), ...here);
    }));
  } catch (error) {
    say(error.message, true);
  }
}

function follow() {
  if (location.hash) project.value = location.hash.slice(2);
  draw();
}

project.addEventListener("change", () => { location.hash = `/${project.value}`; });
addEventListener("hashchange", follow);
follow();
