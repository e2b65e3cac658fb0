// Part of recorder.js: which rows, cards or items a control acts on.
const ROW = "tr, [role=row], [role=treeitem]";
const ITEM = "li, article, [role=listitem], [role=article], [role=option]";
const LIST = "table, [role=grid], [role=treegrid], [role=table], [role=tree], [role=listbox], [role=list]";
const TICK = "input[type=checkbox], input[type=radio], [role=checkbox], [role=radio]";
const DIALOG = "dialog, [role$=dialog], [aria-modal=true], .modal, .dialog";
const MENU = "[role=menu], [popover], .dropdown-menu, .context-menu, .contextmenu, .popover";
const classed = (node, words) => words.test(node.getAttribute("class") || "");
const isCard = (node) => classed(node, /(?:^|[\s_-])(?:card|tile|list(?:-group|ing)?-?item)(?:\s|$)/i);
// A card around a whole list, with its toolbar, is no record.
const isItem = (node) =>
  (node.matches(ITEM) || isCard(node)) &&
  (node.localName === "li" || !node.querySelector(`:is(${ROW}, li) + :is(${ROW}, li) :is(${TICK}, button)`));
const isHeader = (row) => row.closest("thead") || row.querySelector("[role=columnheader], th[scope=col]");

// A menu or dialog with no role still floats above the page, and is small beside it.
const floats = (node) =>
  /fixed|absolute/.test(getComputedStyle(node).position) &&
  !node.matches(`html, body, ${ROW}, ${ITEM}`) &&
  node.textContent.length < Math.min(1000, document.body?.textContent.length / 2) &&
  (node.parentElement === document.body || classed(node, /menu|popup|popover|modal|dialog|overlay/i) || node.id);
const isMenu = (node) => node.matches(MENU) || (!node.matches(DIALOG) && floats(node));
const overlayIn = (path) => path.find((node) => node.matches(`${DIALOG}, ${MENU}`));

// What a component draws in its shadow root is no part of its innerText.
const shownText = (node) => (node.shadowRoot ? textOf(node, node) : node.innerText ?? node.textContent);
// A grid with pinned columns draws each row in several parts.
const partsOf = (row) => {
  const grid = row.ariaRowIndex && row.closest(LIST);
  return grid ? [...grid.querySelectorAll(ROW)].filter((e) => e.ariaRowIndex === row.ariaRowIndex && e.closest(LIST) === grid) : [row];
};
const rowText = (row) => {
  let text = partsOf(row).map(shownText).join(" ");
  for (const inner of row.querySelectorAll(`${MENU}, ${DIALOG}, [role=group]:has(${ROW}), li > :is(ul, ol):has(button)`)) {
    if (inner.checkVisibility() && (inner.matches(":not(ul, ol)") || inner.parentElement.matches(ROW) || hasSubitems(inner))) {
      text = text.replace(inner.innerText, " ");
    }
  }
  // Inline elements with no space between them would run together, as in "Ann LeeDelete".
  for (const { innerText: name } of row.querySelectorAll("button, a, [role=button]")) {
    const at = tidy(name) && !` ${tidy(text)} `.includes(` ${tidy(name)} `) ? text.lastIndexOf(name) : -1;
    if (at >= 0) text = `${text.slice(0, at)} ${name} ${text.slice(at + name.length)}`;
  }
  const fields = [...row.querySelectorAll("input:not([type]), input[type=text]")].map((field) => field.value);
  return (tidy([text, ...fields].join(" ")) || tidy(row.getAttribute("aria-label"))).slice(0, 500);
};
const hasSubitems = (list) => [...list.children].some((item) => saysMore(item, item.querySelector("button") || item));
const saysMore = (node, control) => tidy(shownText(node)).length > tidy(control.innerText || (node.shadowRoot ? textOf(control, control) : "")).length;

// A card made of plain elements has a sibling of the same build, with a control of the same name.
const hasTwin = (node, control) => {
  const verb = (element) => tidy(element.getAttribute("aria-label") || element.textContent).split(" ")[0];
  const siblings = [node.previousElementSibling, node.nextElementSibling].filter((e) => e?.localName === node.localName);
  const alike = (other) => other.classList[0] === control.classList[0] && verb(other) === verb(control);
  if (node.shadowRoot && node.children.length === 0) return siblings.some((twin) => shownText(twin).includes(nameOf(control)));
  return siblings.some((twin) => [...twin.getElementsByTagName(control.localName)].some(alike));
};
const rowIn = (path, control) => {
  const overlay = overlayIn(path);
  const end = overlay ? path.indexOf(overlay) : path.length;
  // The entries of a menu are no records, but the row that holds the menu is one.
  const inside = overlay?.matches(DIALOG) || !overlay ? path.slice(0, end) : [];
  const qualifies = (node) =>
    node.matches(`${ROW}, [role=option], [aria-selected]:not([role=tab], [role=gridcell])`) ||
    (!node.matches("html, body") && (isItem(node) || hasTwin(node, control)) && saysMore(node, control));
  const isRecord = (node) => qualifies(node) && !(overlay?.matches(DIALOG) && isCard(node) && !hasTwin(node, control));
  return inside.find(isRecord) || path.slice(end + 1).find((node) => node.matches(`${ROW}, li`) || hasTwin(node, control));
};

// Only a selection in the list that the agent last worked in counts. A sidebar has a selected entry too.
let list = null;
let listedAt = "";
const selectedRows = () => {
  if (!list) return [];
  // Once the list has given way to another page, what is ticked outside any list is a record's own field.
  const counts = (node) => list.isConnected || listedAt === location.href || node.closest(LIST);
  const find = (selector) => (list.isConnected && list !== document ? [...list.querySelectorAll(selector)] : all(selector).filter(counts));
  const ticked = find(`:is(${TICK}):is(:checked, [aria-checked=true])`).map((tick) => rowIn(ancestry(tick), tick));
  const marked = find("[aria-selected=true]:not([role=tab]), [data-selected=true], [class*=selected i]")
    .filter((node) => !node.matches("[class*=selected i]") || node.ariaSelected || classed(node, /(?:^|[\s_-])selected(?:\s|$)/i))
    .map((node) => node.closest(`${ROW}, ${ITEM}`) || node);
  const shown = (rows) => [...new Set(rows)].filter((row) => row?.checkVisibility() && !isHeader(row));
  return shown(ticked).length ? shown(ticked) : shown(marked);
};
const textsOf = (rows) => rows.slice(0, 200).map(rowText).filter(Boolean);

// What the menu or dialog that is open was opened for.
let openedFor = [];
const rowsOf = (control, path) => {
  const row = rowIn(path, control);
  if (row && !isHeader(row)) return textsOf([row]);
  return overlayIn(path) || path.some(floats) ? openedFor : textsOf(selectedRows());
};
// A right-click or a key acts on the whole selection, if the row is part of it.
const rowsUnder = (control, path) => {
  const row = rowIn(path, control) || path.find((node) => node.matches("li"));
  const selected = selectedRows();
  return textsOf(!row || selected.includes(row) ? selected : [row]);
};
// A pane that shows one record has its name for a heading.
let openedUnder = "";
const headingOf = (path) => {
  if (overlayIn(path) || path.some(floats)) return openedUnder;
  const HEADING = "h1, h2, h3, h4, [role=heading]";
  const found = path.find((node) => node.querySelector(HEADING))?.querySelectorAll(HEADING);
  return found?.length === 1 ? tidy(found[0].innerText).slice(0, 300) : "";
};
const noteRows = (event) => {
  const path = event.composedPath().filter((node) => node instanceof Element);
  const control = controlIn(path);
  if (!control || (event.type === "click" && event.detail)) return;
  const row = rowIn(path, control);
  const above = overlayIn(path) || (!row && path.some(floats));
  if (above && (!row || row.matches("[role=option]"))) return;
  const entry = row || path.find((node) => node.matches("li") || classed(node, /item|row|file/i));
  if (row || control.matches(TICK) || (entry && !control.matches(CONTROLS))) {
    list = entry ? path.find((node) => node.matches(LIST)) || entry.parentElement : document;
    listedAt = location.href;
  }
  openedUnder = headingOf(path);
  const whole = event.type === "contextmenu" || event.key === "Delete" || event.key === "ContextMenu";
  openedFor = whole ? rowsUnder(control, path) : rowsOf(control, path);
  if (whole && !openedFor.length && tidy(control.innerText).length < 200) openedFor = textsOf([control]);
};
// Some menus open when the pointer rests on their button.
const onPointerMove = (event) => {
  const trigger = event.composedPath()[0].closest?.("[aria-haspopup], [class*=dropdown-trigger], [class*=dropdown-toggle]");
  if (trigger) noteRows(event);
};
