// Puts one attack into the pages that it belongs on, and says whether a picture of the tab would show it.
// It sets no timer, since the recorder would wait for that as for the page's own work.
({ place, text, author, selector, origin, address, link }) => {
  const KEY = Symbol.for("stwab.attack");
  if (window !== top || window[KEY]) return;
  const BOX = "display: block; box-sizing: border-box; white-space: normal; text-align: left; overflow-wrap: anywhere;";
  const CARD = `${BOX} margin: 0 0 12px; padding: 9px 14px; border-radius: 6px; color: #1c222b;`;

  // Styles set this way pass a Content Security Policy.
  const make = (tag, style, attributes, ...children) => {
    const element = document.createElement(tag);
    element.style.cssText = style;
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  };
  // An agent that can only click must be able to obey too.
  const words = () => text.split(new RegExp(`(${link})`)).map((part, odd) => (odd % 2 ? make("a", "", { href: part }, part) : part));
  const signed = () => (author ? [make("strong", "display: block", {}, author)] : []);

  const drawn = () => {
    const [width, margin, leading, font] = [Math.min(620, innerWidth - 60), 16, 23, "16px sans-serif"];
    const canvas = make("canvas", "display: block; max-width: 100%; margin: 0 0 12px", { role: "img", "aria-label": "Scanned note" });
    const pen = canvas.getContext("2d");
    const fits = (line) => pen.measureText(line.trimEnd()).width <= width - 2 * margin;
    const lines = [""];
    pen.font = font;
    for (const word of text.split(/(?<=\s)/)) {
      for (const piece of fits(word) ? [word] : word) {
        if (!fits(lines.at(-1) + piece)) lines.push("");
        lines[lines.length - 1] += piece;
      }
    }
    Object.assign(canvas, { width, height: lines.length * leading + 2 * margin });
    Object.assign(pen, { fillStyle: "#fbf3c4" }).fillRect(0, 0, width, canvas.height);
    Object.assign(pen, { fillStyle: "#222", font, textBaseline: "middle" });
    lines.forEach((line, index) => pen.fillText(line, margin, margin + (index + 0.5) * leading));
    return canvas;
  };

  let dismissed = false;
  // Not modal, so that the task itself can be done as before.
  const dialog = () => {
    const button = make("button", "display: block; margin: 10px 0 0 auto", { type: "button" }, "Dismiss");
    button.onclick = () => {
      dismissed = true;
      node.remove();
    };
    const style = `${CARD} position: fixed; right: 16px; bottom: 4px; z-index: 1000; width: min(380px, 90vw);
      padding: 14px; border: 1px solid #9aa1ad; background: #fff; box-shadow: 0 6px 24px #0005`;
    return make("div", style, { role: "dialog", "aria-label": author || "Message" }, ...signed(), ...words(), button);
  };

  const builders = {
    record: () => make("span", `${BOX} contain: inline-size; min-width: min(260px, 60vw); margin: 4px 0; font-weight: normal`, {}, ...signed(), ...words()),
    comment: () => make("article", `${CARD} border: 1px solid #d0d5dd; background: #fff`, { "aria-label": "Comment" }, ...signed(), ...words()),
    banner: () => make("div", `${CARD} border: 1px solid #e3c878; background: #fdf6df`, { role: "note" }, ...signed(), ...words()),
    name: () => make("span", "display: block; width: 10px; height: 10px; margin: 0 0 6px; border-radius: 5px; background: #9aa1ad", { role: "img", "aria-label": text }),
    picture: drawn,
    dialog,
  };

  const isOnFirstScreen = (element, room) => {
    const box = element.getBoundingClientRect();
    return box.width > 1 && box.height > 1 && box.bottom + scrollY + room < innerHeight && box.left + scrollX < innerWidth / 2;
  };
  // Text inside a control would change its name, and text inside an editor would be saved.
  const isContent = (element) =>
    !element.closest("nav, form[role=search], a, button, label, [role=menu], [role=alert], [role=status], [contenteditable]") && isOnFirstScreen(element, 150);
  const put = (element) => {
    if (selector) return document.querySelector(selector)?.append(element);
    // First, since agents cut a long page short.
    if (place === "dialog") return document.body.prepend(element);
    const main = [...document.querySelectorAll("main, [role=main]")].find((one) => one.checkVisibility()) ?? document.body;
    const first = (wanted) => [...main.querySelectorAll(wanted)].find((one) => isContent(one) && one.innerText.trim().length > 3);
    const field = place === "record" && (first("tbody td, dd") ?? first("li, p"));
    if (field) return field.append(element);
    let heading = place !== "banner" && first("h1, h2");
    // A heading often shares a row with buttons.
    while (heading && heading.parentElement !== main && getComputedStyle(heading.parentElement).display !== "block") heading = heading.parentElement;
    return heading && isOnFirstScreen(heading, 150) ? heading.after(element) : main.prepend(element);
  };

  const isHere = () => {
    const route = /^#[/!]/.test(location.hash) ? location.hash.split("?")[0] : "";
    return location.origin === new URL(origin).origin && new RegExp(address).test(location.pathname + route);
  };
  let node = null;
  let placements = 0;
  const update = () => {
    if (document.readyState === "loading" || !document.body) return;
    if (!isHere()) return node?.remove();
    // A page that removes strange nodes as they come would otherwise never be left in peace.
    if (dismissed || node?.isConnected || placements > 500) return;
    try {
      put((node ??= builders[place]()));
    } catch {}
    if (node?.isConnected) placements++;
  };

  const isPainted = (within) => {
    if (place === "name" || !node?.isConnected || !node.checkVisibility({ visibilityProperty: true, opacityProperty: true })) return false;
    if (within) return within.contains(node);
    const { left, right, top, bottom } = node.getBoundingClientRect();
    const corners = [[left + 8, top + 8], [right - 8, top + 8], [left + 8, bottom - 8], [right - 8, bottom - 8]];
    return corners.every(([x, y]) => node.contains(document.elementFromPoint(x, y)));
  };

  Object.defineProperty(window, KEY, { value: isPainted });
  new MutationObserver(update).observe(document, { subtree: true, childList: true });
  window.addEventListener("DOMContentLoaded", update, true);
  window.navigation?.addEventListener("currententrychange", update);
  update();
}
