// Part of recorder.js: the values that the agent enters, also where the page keeps the browser from entering them.
const EDITOR = "[contenteditable]:not([contenteditable=false])";
const touched = new WeakMap();
let controls = 0;
const reportInput = (element, type, value, since) => {
  const last = touched.get(element) || { key: `${frameKey}:${++controls}` };
  if (value === undefined || value === last.value) return;
  touched.set(element, { key: last.key, value });
  alreadyEntered(element.isContentEditable ? editorText(element) : value);
  const field = element.getAttribute("name") || element.id || "";
  report({ kind: "input", value, type, field, label: nameOf(element), url: location.href, control: last.key, since });
};
const entered = (element) => {
  if (!(element instanceof Element)) return;
  const editor = editorOf(element);
  if (editor && !element.matches("input, textarea, select")) return edited(editor);
  if (terminals.has(element)) return;
  const { value, type } = valueOf(element);
  reportInput(element, type, value);
};
const onInput = (event) => {
  // A widget that the page itself fills in, such as a date picker, also sends these events.
  if (event.isTrusted || byAgent()) entered(event.composedPath()[0]);
};
const isEntry = (event) =>
  /^(beforeinput|paste|drop)$/.test(event?.type) || (/^key(down|press)$/.test(event?.type) && isCharacter(event));
const isCharacter = (event) => event.key?.length === 1 && !event.ctrlKey && !event.metaKey;
for (const { prototype } of [HTMLInputElement, HTMLTextAreaElement, HTMLSelectElement]) {
  const property = Object.getOwnPropertyDescriptor(prototype, "value");
  Object.defineProperty(prototype, "value", {
    ...property,
    set(value) {
      // An input mask cancels the key and writes the value itself.
      const agent = composed() || (isEntry(window.event) && window.event.composedPath()[0] === this);
      if (agent) see();
      property.set.call(this, value);
      if (agent) entered(this);
      else if (!touched.has(this)) changed = true;
    },
  });
}

// A rich-text editor cancels the browser's events and draws its own model, so its text is watched instead.
const prefilled = new WeakMap();
let typingIn = null;
const editorOf = (node) => {
  const element = node instanceof Element ? node : node.parentElement;
  let editor = element?.closest(EDITOR);
  while (editor?.parentElement?.closest(EDITOR)) editor = editor.parentElement.closest(EDITOR);
  return editor || (document.designMode === "on" ? document.body : null);
};
const editorText = (editor) => (editor.innerText ?? "").replace(/[\u200b\u2060\ufeff]/g, "").replaceAll("\u00a0", " ").trim();
const noteEditors = () => {
  const editors = [...new Set(all(EDITOR).map(editorOf))];
  for (const editor of editors) if (!prefilled.has(editor)) prefilled.set(editor, editorText(editor));
  return editors.length && editors;
};
// The words between what is left of the old text's start and end.
const addedTo = (before, after) => {
  const [was, is] = [before, after].map((text) => text.split(/\n+/));
  const without = (lines, others) => lines.filter((line) => !others.has(line)).join("\n").split(/(\s+)/);
  const [old, words] = [without(was, new Set(is)), without(is, new Set(was))];
  let [start, end] = [0, words.length];
  while (start < end && old[start] === words[start]) start++;
  for (let at = old.length; end > start && at > start && old[at - 1] === words[end - 1]; at--) end--;
  return words.slice(start, end).join("").trim();
};
const edited = (editor) => {
  const value = addedTo(prefilled.get(editor) ?? "", editorText(editor));
  if (value || touched.has(editor)) reportInput(editor, "editable", value);
};
// An attached agent's script leaves no mark, but the page's own work does.
const unexplained = () => config.attached && !task && !window.event && !document.currentScript && !lineage().cause;
const noteEdits = (records) => {
  if (document.readyState === "loading") return;
  const targets = new Set(records.filter((record) => record.type !== "attributes").map((record) => record.target));
  for (const editor of new Set([...targets].map(editorOf))) {
    if (!editor) continue;
    const typed = typingIn?.editor === editor && now() - typingIn.at < REACTION;
    if (typed || (prefilled.has(editor) && editor.ariaReadOnly !== "true" && (scripted() || unexplained()))) edited(editor);
    else if (!touched.has(editor) || addedTo(prefilled.get(editor) ?? "", editorText(editor)) !== touched.get(editor).value) {
      prefilled.set(editor, editorText(editor));
      touched.delete(editor);
    }
  }
};

// A terminal cancels most keys and lets the rest into a hidden field, whose value then means nothing.
const terminals = new WeakSet();
let lastKey = null;
const noteTerminalKey = () => {
  if (!lastKey) return;
  const { event, target, before, typed, since } = lastKey;
  lastKey = null;
  if (event.defaultPrevented && touched.get(target) === before) terminals.add(target);
  if (terminals.has(target)) reportInput(target, "keys", typed, since);
};

// What no control took: keys on a canvas, and text that a script took from a paste or a drop.
let keys = "";
let keysIn = null;
const noteEntry = (event) => {
  const target = event.composedPath()[0];
  if (!(target instanceof Element) || /^(input|change)$/.test(event.type)) return;
  const editor = target.matches("input, textarea") ? null : editorOf(target);
  typingIn = editor && (isEntry(event) || event.type === "keydown") ? { editor, at: now() } : null;
  if (event.type === "keydown") noteTerminalKey();
  if (event.type === "pointerdown" || event.key === "Enter") keys = "";
  if (event.key === "Backspace") keys = keys.slice(0, -1);
  if (editor || !isEntry(event) || target.matches("select")) return;
  const isField = target.matches("input, textarea");
  const [before, since] = [touched.get(target), now()];
  if (event.type === "keydown") {
    if (isField !== !!keysIn || (isField && keysIn !== target)) keys = "";
    keysIn = isField ? target : null;
    keys = (keys + event.key).trimStart();
    if (target.localName === "textarea") {
      lastKey = { event, target, before, typed: keys, since };
      nextTask().then(noteTerminalKey).then(begin({}));
    } else if (keys && !isField) report({ kind: "input", value: keys, type: "keys", url: location.href, control: frameKey });
    return;
  }
  const text = event.data ?? (event.clipboardData || event.dataTransfer)?.getData("text/plain");
  const take = () => reportInput(target, "paste", text, since);
  if (!text || (event.type === "beforeinput" && text.length < 2)) return;
  if (terminals.has(target)) take();
  else if (isField) afterDispatch(event, () => touched.get(target) === before && take(), true);
  // A real drop moves a card, and carries only the page's own data.
  else if (event.type !== "drop" || !event.isTrusted) take();
};
