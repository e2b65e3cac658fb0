// Part of recorder.js: lets the harness click with the bare mouse where nothing about an element calls for waiting.
// Playwright's own click loads a large script into each document, and watches the element for two frames.
const { navigation } = window;
const PRESSES = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];
let aimed = null;

// Resolves to the middle of an element that is in view, enabled, uncovered and still. Otherwise to null.
const aim = async (element) => {
  // `settle` must be able to tell that the click leaves the page. Only Playwright sees a tab or a download begin.
  if (scriptless || !navigation?.currentEntry || !element?.isConnected || element.ownerDocument !== document) return null;
  if (ancestry(element).some((node) => node.matches(":disabled, [aria-disabled=true], [target], [download]"))) return null;
  const boxes = () => [...element.getClientRects()].map(({ left, top, right, bottom }) => [left, top, right, bottom]);
  const before = boxes();
  if (before.length !== 1) return null;
  const [[left, top, right, bottom]] = before;
  if (left < 0 || top < 0 || right > visualViewport.width || bottom > visualViewport.height) return null;
  await nextFrame();
  const moving = String(boxes()) !== String(before) || document.getAnimations().some((one) => one.playState === "running");
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  if (moving || !element.contains(element.getRootNode().elementFromPoint?.(x, y) ?? null)) return null;
  aimed = { element, hit: null };
  return [x, y];
};

// Something may get in the way at the last moment, as when the mouse's arrival opens a menu. Then nobody hears the press.
const guardAim = (event) => {
  if (!aimed || !event.isTrusted) return;
  aimed.hit ??= event.composedPath().includes(aimed.element);
  if (aimed.hit) return;
  event.preventDefault();
  event.stopImmediatePropagation();
};

const missed = () => {
  const last = aimed;
  aimed = null;
  return Boolean(last && !last.hit);
};
