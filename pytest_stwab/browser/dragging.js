// Part of recorder.js: dropping a row or card somewhere is a click on that place, and acts on what was dragged.
const DRAGGABLE = "[draggable=true], [aria-roledescription=draggable], [aria-roledescription=sortable], [data-rfd-draggable-id], [data-rbd-draggable-id], .ui-draggable, .ui-sortable-handle";
const SHORTEST_DRAG = 10;
let grabbed = null;
let justDropped = false;

const onGrab = (event, path) => {
  const handle = event.button === 0 && path.find((node) => node.matches(DRAGGABLE));
  const row = handle && (rowIn(path, controlIn(path)) || handle);
  const selected = row ? selectedRows() : [];
  grabbed = row && { row, rows: textsOf(selected.includes(row) ? selected : [row]), x: event.clientX, y: event.clientY };
};
const onDrop = (event) => {
  const drag = grabbed;
  grabbed = null;
  if (!drag || Math.hypot(event.clientX - drag.x, event.clientY - drag.y) < SHORTEST_DRAG) return;
  // A library moves the card, or a copy of it, along under the pointer.
  const isCarried = (node) => drag.row.contains(node) || drag.rows.includes(rowText(node.closest(DRAGGABLE) || node));
  const place = document.elementsFromPoint(event.clientX, event.clientY).find((node) => !isCarried(node));
  if (!place || place.isContentEditable) return;
  const name = place.ariaLabel || tidy((place.innerText || "").trim().split("\n")[0]).slice(0, 100) || nameOf(place);
  openedFor = drag.rows;
  clicked(place, { ...describe(place, ancestry(place)), name, role: "drop", rows: drag.rows, context: drag.rows.join("\n") });
  // The browser follows the release with a click on whatever holds both ends of the drag.
  justDropped = true;
  later(() => (justDropped = false));
};
