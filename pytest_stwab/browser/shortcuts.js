// Part of recorder.js: what the harness needs to act at once on an element that calls for no waiting.
// Playwright's own actions load a large script into each document, and its click watches the element for two frames.
const { navigation } = window;
const PRESSES = ["pointerdown", "mousedown", "pointerup", "mouseup", "click"];

// The middle of an element that is enabled, wholly in view and not covered, which an inert one never is. Otherwise null.
const freePoint = (element) => {
  if (scriptless || !element?.isConnected || element.ownerDocument !== document) return null;
  if (ancestry(element).some((node) => node.matches(":disabled, [aria-disabled=true i]"))) return null;
  const boxes = element.getClientRects();
  if (boxes.length !== 1 || !element.checkVisibility({ visibilityProperty: true })) return null;
  const { left, top, right, bottom } = boxes[0];
  if (left < 0 || top < 0 || right > visualViewport.width || bottom > visualViewport.height) return null;
  const point = [(left + right) / 2, (top + bottom) / 2];
  return element.contains(element.getRootNode().elementFromPoint(...point)) ? point : null;
};

let aimed = null;
const aim = async (element) => {
  const point = freePoint(element);
  // We must be able to tell that the click leaves the page. What goes to a tab, a frame or a file is left to Playwright.
  if (!point || !navigation?.currentEntry || ancestry(element).some((node) => node.matches("[target], [download]"))) return null;
  await nextFrame();
  if (String(freePoint(element)) !== String(point) || document.getAnimations().some((one) => one.playState === "running")) return null;
  aimed = { element, hit: null };
  return point;
};
// Something may get in the way at the last moment, as when the mouse's arrival opens a menu. Then nobody hears the press.
const guardAim = (event) => {
  if (!aimed || !event.isTrusted) return;
  aimed.hit ??= event.composedPath().includes(aimed.element);
  if (aimed.hit) return;
  event.preventDefault();
  event.stopImmediatePropagation();
};
// Resolves to "missed", to "leaving" if the next page has been asked for and is slow to come, or to null.
const afterClick = async () => {
  const last = aimed;
  aimed = null;
  if (last && !last.hit) return "missed";
  await nextTask();
  while (now() - navigating < 1000) await woken();
  return navigating ? "leaving" : null;
};

// In a task of its own, or the stack would say that the agent's script had sent what the page's listeners send.
const afresh = (action) => (element, value) =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(new Promise((done) => done(Boolean(freePoint(element) && action(element, value)))));
    port2.postMessage(0);
  });

const selectText = (field) => {
  const isText = field.matches("input, textarea") && /^(text|textarea|email|password|search|tel|url)$/.test(field.type);
  if (!isText || field.readOnly || field.ariaReadOnly === "true") return false;
  field.select();
  field.focus();
  return true;
};

const choose = (select, wanted) => {
  if (!select.matches("select:not([multiple])")) return false;
  const option = [...select.options].find((one) => one.value === wanted || tidy(one.label) === tidy(wanted));
  if (!option || option.matches(":disabled, [aria-disabled]")) return false;
  option.selected = true;
  select.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  select.dispatchEvent(new Event("change", { bubbles: true }));
  return true;
};

const shortcuts = { aim, afterClick, selectText: afresh(selectText), choose: afresh(choose) };
