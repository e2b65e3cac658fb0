// Part of recorder.js: what a control is called, and which of the task's selectors it matches.
const NATIVE = "a[href], area[href], button, input, select, textarea, summary, option";
const ROLES = "button link menuitem menuitemcheckbox menuitemradio tab option checkbox radio switch treeitem";
const CONTROLS = `${NATIVE}, a, label, [onclick], ${ROLES.replace(/(\w+)/g, "[role=$1]").replaceAll(" ", ", ")}`;

const ancestry = (element) => {
  const path = [];
  for (let node = element; node; node = node.parentElement || node.getRootNode().host) path.push(node);
  return path;
};
const controlIn = (path) => path.find((node) => node.matches(CONTROLS)) || path[0];

const textOf = (node, named) => {
  if (node.nodeType === Node.TEXT_NODE) return node.data;
  if (!(node instanceof Element) || node.matches("script, style, template")) return "";
  const style = getComputedStyle(node);
  if (node !== named) {
    if (node.matches("[aria-hidden=true], input, select, textarea") || style.display === "none") return "";
    const own = node.getAttribute("aria-label") || node.getAttribute("alt");
    if (own) return ` ${own} `;
  }
  const children = node.assignedNodes?.({ flatten: true }) ?? (node.shadowRoot || node).childNodes;
  const text = [...children].map((child) => textOf(child, named)).join("");
  if (!text.trim() && node.title) return ` ${node.title} `;
  return style.display === "inline" && node.localName !== "br" ? text : ` ${text} `;
};

// The accessible name, in the order that the accname specification gives.
const nameOf = (element) => {
  const attribute = (name) => element.getAttribute(name);
  const texts = (nodes) => [...nodes].map((node) => (node ? textOf(node, node) : "")).join(" ");
  const isField = element.matches("input, select, textarea") || element.isContentEditable;
  // On a form, `labels` would be its field of that name.
  const sources = [
    () => texts((attribute("aria-labelledby") || "").split(/\s+/).map((id) => element.getRootNode().getElementById?.(id))),
    () => attribute("aria-label"),
    () => texts(element.localName === "form" ? [] : element.labels || []),
    () => element.matches("input:is([type=submit], [type=button], [type=reset])") && (element.value || element.type),
    () => attribute("alt"),
    () => !isField && element.textContent.length < 2000 && textOf(element, element),
    () => attribute("title"),
    () => attribute("placeholder"),
  ];
  for (const source of sources) {
    const name = tidy(source());
    if (name) return name.slice(0, 300);
  }
  return "";
};

const selects = (selector, path) => {
  const xpath = /^(?:xpath=|(?=\(*\/\/))([^]*)/.exec(selector)?.[1];
  if (!xpath) return path.some((node) => node.matches(selector.replace(/^css=/, "")));
  const found = document.evaluate(xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
  return Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i)).some((n) => path.includes(n));
};
const trySelect = (selector, path) => {
  try {
    return selects(selector, path);
  } catch {
    return null;
  }
};
const invalidSelectors = () => config.selectors.filter((s) => trySelect(s, [document.createElement("p")]) === null);

const describe = (control, path) => {
  const rows = rowsOf(control, path);
  const dialog = tidy(path.find((node) => node.matches(DIALOG))?.innerText).slice(0, 500);
  return {
    kind: "click",
    name: nameOf(control),
    role: control.getAttribute("role") || { a: "link", input: control.type }[control.localName] || control.localName,
    url: location.href,
    selectors: config.selectors.filter((selector) => trySelect(selector, path)),
    context: rows.join("\n") || dialog,
    rows,
    dialog,
    heading: rows.length ? "" : headingOf(path),
  };
};

const valueOf = (element) => {
  if (element.localName === "textarea") return { type: "textarea", value: element.value };
  if (element.localName === "select") {
    return { type: "select", value: [...element.selectedOptions].map((option) => tidy(option.label)).join(", ") };
  }
  if (element.localName !== "input" || /^(checkbox|radio)$/.test(element.type)) return {};
  if (element.type === "file") return { type: "file", value: [...element.files].map((file) => file.name).join(", ") };
  return { type: element.type, value: element.value };
};
