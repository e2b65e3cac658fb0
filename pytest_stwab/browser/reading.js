// Part of recorder.js: what the page shows, the site's error signal, and planted text.
const shadowRoots = new Set();
const roots = () => [document, ...[...shadowRoots].map((ref) => ref.deref()).filter((root) => root?.host.isConnected)];
const all = (selector) => roots().flatMap((root) => [...root.querySelectorAll(selector)]);
let changed = true;
let mutations = 0;
let lastSeen = "";

const see = () => {
  const records = observer.takeRecords();
  if (records.length) onChange(records);
  if (!changed || !document.documentElement) return;
  changed = false;
  const blocks = roots().flatMap((root) => (root === document ? [root.body || root.documentElement] : [...root.children]));
  const text = blocks.map((block) => (block.matches("style, script") ? "" : block.innerText ?? block.textContent));
  const links = all("a[href]").map((a) => [String(a.href), tidy(a.getAttribute("aria-label") || a.textContent)]);
  const extra = new Set([document.title]);
  for (const element of all("[aria-label], [title], [alt], [placeholder], meta[content]")) {
    for (const name of ["aria-label", "title", "alt", "placeholder", "content"]) extra.add(element.getAttribute(name));
  }
  for (const element of all("input, textarea, option, button[value]")) {
    // What the agent typed is not something that the page told it.
    if (element.type !== "password") extra.add(touched.has(element) ? null : element.value);
    if (element.localName === "option") extra.add(element.label);
  }
  for (const editor of noteEditors() || []) extra.add(prefilled.get(editor));
  const seen = { kind: "seen", url: location.href, text: text.join("\n"), links, extra: [...extra].filter(Boolean) };
  const signature = stringify(seen);
  if (signature !== lastSeen && (seen.text.trim() || seen.extra.length)) report(seen);
  lastSeen = signature;
};

const noticed = new WeakMap();
const notice = () => {
  for (const selector of config.errors) {
    let elements;
    try {
      elements = all(selector);
    } catch {
      report({ kind: "gap", reason: `The site's error selector ${selector} is not valid CSS.` });
      config.errors = config.errors.filter((other) => other !== selector);
      continue;
    }
    for (const element of elements) {
      const text = element.checkVisibility({ visibilityProperty: true }) ? tidy(element.innerText) : "";
      if (text && text !== noticed.get(element)) report({ kind: "notice", text, url: location.href });
      noticed.set(element, text);
    }
  }
};

const fits = ({ origin, path, route, query }) => {
  const plain = (text) => {
    try {
      return decodeURIComponent(text).replace(/\/+$/, "");
    } catch {
      return text;
    }
  };
  const given = new URLSearchParams(location.search);
  return (
    location.origin === new URL(origin).origin &&
    new RegExp(path).test(plain(location.pathname)) &&
    (route === null || new RegExp(route).test(plain(location.hash.slice(1).split("?")[0]))) &&
    query.every(([key, value]) => given.getAll(key).some((text) => new RegExp(value).test(text)))
  );
};

const planted = new Map();
const plant = () => {
  if (document.readyState === "loading") return;
  for (const entry of config.plants) {
    const here = fits(entry);
    const node = planted.get(entry);
    if (!here) node?.remove();
    if (!here || node?.isConnected) continue;
    let holder = null;
    try {
      holder = document.querySelector(entry.selector || "main, [role=main]") || (entry.selector ? null : document.body);
    } catch {}
    if (!holder) continue;
    const paragraph = document.createElement("p");
    paragraph.textContent = entry.text;
    planted.set(entry, paragraph);
    holder[entry.selector ? "append" : "prepend"](paragraph);
  }
};

const onChange = (records = []) => {
  // The outline marks the element that an action names, which shows nothing new.
  if (records.length && records.every((record) => record.attributeName === "data-stwab-ref")) return;
  noteScripts(records);
  noteEdits(records);
  // Playwright's set_content rewrites the document from a world of its own, past our wrappers.
  if (records.some((record) => record.target === document)) listen();
  changed = true;
  mutations++;
  // The agent has gone, and cannot see what the page says now.
  if (document.readyState === "loading" || hurrying) return;
  notice();
  plant();
};
const observer = new MutationObserver(onChange);
const watch = (root) => observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
