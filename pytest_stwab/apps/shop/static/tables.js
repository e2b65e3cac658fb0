// What the pages that a script draws have in common.
"use strict";

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const cell = (content, className = "") => element("td", { className }, content);

function say(text, failed) {
  const outcome = document.getElementById("outcome");
  Object.assign(outcome, { textContent: text, hidden: false, role: failed ? "alert" : "status" });
  outcome.classList.toggle("error", failed);
}

async function call(url, options) {
  const response = await fetch(url, { ...options, headers: { Accept: "application/json", "Content-Type": "application/json" } });
  const result = await response.json();
  if (!response.ok) throw new Error(result.error);
  return result;
}
