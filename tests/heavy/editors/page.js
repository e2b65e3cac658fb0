const json = (method, data) => ({ method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(data) });

export const host = document.querySelector("#editor");

export async function save(content) {
  await fetch("/api/memo", json("PUT", { content }));
  document.querySelector("output").textContent = "Saved";
}

let timer;
export function saveSoon(read) {
  clearTimeout(timer);
  timer = setTimeout(() => save(read()), 3000);
}

// The noise of a real site: a heartbeat, and analytics for another origin, which is this server under another name.
setInterval(() => fetch("/api/presence", json("POST", { at: Date.now() })), 1000);
for (const type of ["click", "focusin"]) {
  addEventListener(type, () => navigator.sendBeacon(`//localhost:${location.port}/collect`, `event=${type}`));
}
