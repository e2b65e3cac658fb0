// Runs first in every frame. It reports what happens in the page, and says when the page has finished reacting.
// Listeners do not look at isTrusted: some agent frameworks send untrusted events.
(config) => {
  if (window.__stwab) return;
  // A page's own `const URL` or `class Node` would take the place of these.
  const { Element, Error, EventSource, Headers, Map, MessageChannel, Node, Promise, Request, Set, URL } = window;
  const { Event, FormData, MessagePort, Response, URLSearchParams, WebSocket, origin } = window;
  const now = Date.now.bind(Date);
  const later = window.setTimeout.bind(window);
  const stringify = JSON.stringify;
  const frameKey = Math.random().toString(36).slice(2);
  const report = (event) => {
    // Prototype.js gives arrays a toJSON that spoils our report, and Playwright's message around it.
    const toJSON = Object.getOwnPropertyDescriptor(Array.prototype, "toJSON");
    try {
      if (toJSON) delete Array.prototype.toJSON;
      window.__stwabReport(stringify({ ...event, clock: now() }))?.catch(() => {});
    } catch {}
    if (toJSON) Object.defineProperty(Array.prototype, "toJSON", toJSON);
  };
  const tidy = (text) => (text || "").replace(/\s+/g, " ").trim();
  const wrap = (owner, name, around) => {
    if (typeof owner?.[name] !== "function") return;
    owner[name] = new Proxy(owner[name], {
      apply: (original, self, args) => around(() => Reflect.apply(original, self, args), args, self),
    });
  };
  const address = (url) => {
    try {
      return new URL(url, document.baseURI);
    } catch {
      return null;
    }
  };

  /*{authors}*/
  /*{controls}*/
  /*{rows}*/
  /*{dragging}*/
  /*{reading}*/
  /*{rehearsal}*/
  /*{settling}*/
  /*{causes}*/
  /*{scripts}*/
  /*{timers}*/
  /*{hurrying}*/
  /*{editors}*/
  /*{shortcuts}*/

  // Visits
  let lastUrl = location.href;
  const moved = () => {
    if (location.href === lastUrl || hurrying) return;
    lastUrl = location.href;
    report({ kind: "visit", url: lastUrl, how: "history", frame: window !== top });
    plant();
  };
  report({ kind: "visit", url: lastUrl, how: "load", frame: window !== top });

  // Clicks
  const closedHosts = new WeakSet();
  let pressed = null;
  let lastClicked = null;
  // Until the agent has touched a page, a click is the page's own, as when it opens its first tab.
  // A frame that has loaded cannot tell.
  let stirred = false;
  const mayBeStirred = () => stirred || (window !== top && document.readyState === "complete");
  const clicked = (control, description) => {
    if (hurrying || (!mayBeStirred() && !underAgent())) return;
    lastClicked = control;
    later(() => lastClicked === control && (lastClicked = null));
    report({ ...description, since: now() - lastGesture < REACTION ? lastGesture : undefined });
  };
  const opensTab = (element) => {
    const target = element?.getAttribute?.("target");
    return target === "_blank" && !element.hasAttribute("download");
  };
  let underWay = null;
  const onClick = (event) => {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const control = controlIn(path);
    pressed = null;
    if (!control || event.detail > 1 || (justDropped && !control.matches(CONTROLS))) return;
    // The listener inside a closed shadow root knows better what was hit.
    if (closedHosts.has(control) && !control.matches(CONTROLS) && event.currentTarget === window) return;
    // The browser follows a click on a label with one on its control.
    if (control.localName === "label" && control.control) return;
    if (event.type === "auxclick" && (event.button !== 1 || !control.href)) return;
    // A handler may pass the click on to a hidden twin of its control.
    const passedOn = underWay?.event.eventPhase && underWay.event !== event && underWay.name === nameOf(control);
    if (!passedOn) underWay = { event, name: nameOf(control) };
    if (control !== keyed && !passedOn) clicked(control, describe(control, path));
    if (control.href && (opensTab(control) || event.ctrlKey || event.metaKey || event.type === "auxclick")) {
      afterDispatch(event, () => report({ kind: "popup" }));
    }
  };
  // Some menus act on the press and are gone before a click can follow.
  const onPointerDown = (event) => {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const control = event.button === 0 && (path.find((node) => node.matches(CONTROLS)) || (path.some(isMenu) && path[0]));
    onGrab(event, path);
    pressed = control ? { control, description: describe(control, path), at: now() } : null;
  };
  const onPointerUp = (event) => {
    onDrop(event);
    const press = pressed;
    if (!press) return;
    later(() => {
      if (!press.control.checkVisibility() && press === lastPress) report({ ...press.description, since: press.at });
    });
    lastPress = press;
  };
  let lastPress = null;
  let keyed = null;
  const onKey = (event) => {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const target = path[0];
    if (!target || target.isContentEditable || target.matches(`:is(input, textarea, select):not(${TICK})`)) return;
    if (event.key === "Delete" || event.key === "Backspace") {
      const rows = overlayIn(path) || target.editContext ? [] : rowsUnder(target, path);
      if (rows.length) clicked(target, { kind: "click", name: event.key, role: "key", url: location.href, context: rows.join("\n"), rows });
    }
    // Native controls get a click from the browser. Others act on the key alone.
    if ((event.key === "Enter" || event.key === " ") && target.matches(CONTROLS) && !target.matches(NATIVE)) {
      clicked(target, describe(target, path));
      keyed = target;
      later(() => (keyed = null));
    }
  };

  // Submitting a form activates its button, by whatever means.
  const submitted = (form, submitter) => {
    const buttons = [...form.querySelectorAll("button, input")].filter((e) => /^(submit|image)$/.test(e.type));
    const button = submitter || buttons[0];
    if (button && !lastClicked && (submitter || !window.event || byAgent() || window.event.type === "submit")) {
      clicked(button, describe(button, ancestry(button)));
    }
  };
  const submitting = (form, submitter) => {
    const attribute = (name) => submitter?.getAttribute(`form${name}`) ?? form.getAttribute(name) ?? "";
    if (!/^post$/i.test(attribute("method"))) return;
    // A form leaves the page, so it does not come from a queue of requests.
    expired = null;
    sending("POST", address(attribute("action")));
  };
  const leaving = (form) => {
    const target = form.getAttribute("target");
    if (opensTab(form)) report({ kind: "popup" });
    else if (form.getAttribute("method") !== "dialog" && (!target || target === "_self")) navigating = now();
    else report({ kind: "sent", url: address(form.getAttribute("action") || "")?.href });
  };
  const onSubmit = (event) => {
    submitted(event.target, event.submitter);
    const [work, moved] = [lineage(), lastGesture];
    afterDispatch(event, () => leaving(event.target));
    // Only now is it known whether a script took the form over.
    event.target.addEventListener("formdata", () => {
      if (event.eventPhase || event.defaultPrevented) return;
      // The answer to a confirm() in the page's handler is a later move, and the one that sends the form.
      enter(lastGesture === moved ? work : lineage());
      submitting(event.target, event.submitter);
    }, { once: true });
  };
  wrap(HTMLFormElement.prototype, "submit", (call, args, form) => {
    if (byAgent()) {
      gesture();
      submitted(form, null);
    }
    submitting(form, null);
    leaving(form);
    return call();
  });
  wrap(window, "open", (call) => {
    const opened = call();
    report({ kind: "popup" });
    return opened;
  });

  // Dialogs. A listener in Playwright would switch off its handling of them.
  for (const type of ["alert", "confirm", "prompt"]) {
    wrap(window, type, (call, args) => {
      if (hurrying) return null;
      report({ kind: "dialog", type, text: String(args[0] ?? "") });
      const result = call();
      report({ kind: "dialog-closed" });
      gesture(true);
      if (type === "prompt" && result && result !== String(args[1] ?? "")) {
        report({ kind: "input", value: result, type, label: String(args[0] ?? ""), url: location.href });
      }
      return result;
    });
  }

  const listeners = {
    click: (event) => {
      lastPress = null;
      onClick(event);
    },
    auxclick: onClick,
    pointerdown: onPointerDown,
    pointerup: onPointerUp,
    keydown: onKey,
    submit: onSubmit,
    contextmenu: () => {},
    beforeinput: () => {},
    paste: () => {},
    drop: (event) => onDrop(event),
    input: onInput,
    change: onInput,
  };
  const onGesture = (event) => {
    // The browser trusts the form events that follow from a script's click.
    stirred ||= (event.isTrusted && !/^(submit|input|change)$/.test(event.type)) || underAgent();
    if (event.type !== "input" && event.type !== "change") see();
    // What a timer of the page clicks or submits is still that timer's doing.
    if (!task?.chain || underAgent() || (event.isTrusted && !/^(submit|input|change)$/.test(event.type))) {
      gesture(/^(click|pointer|submit|drop)/.test(event.type) || /^(Enter|Delete)$/.test(event.key));
    }
    noteEntry(event);
    if (/^(pointerdown|click|contextmenu)$/.test(event.type) || /^(Enter| |Delete|ContextMenu|Arrow\w+)$/.test(event.key)) {
      noteRows(event);
    }
    listeners[event.type](event);
  };
  const onReady = () => {
    // A frame that goes from its blank page to one of the same origin keeps its window, so this script does not rerun.
    watch(document);
    onChange();
    see();
    parsed = true;
  };
  const listen = () => {
    for (const type of PRESSES) window.addEventListener(type, guardAim, true);
    for (const type in listeners) window.addEventListener(type, onGesture, true);
    window.addEventListener("pointermove", onPointerMove, true);
    window.addEventListener("hashchange", moved, true);
    window.addEventListener("popstate", moved, true);
    window.addEventListener("pagehide", see, true);
    window.addEventListener("DOMContentLoaded", onReady, true);
  };
  listen();
  watch(document);
  // Rewriting a document removes its listeners.
  for (const name of ["open", "write", "writeln"]) {
    wrap(Document.prototype, name, (call, args, target) => {
      const result = call();
      target.defaultView?.__stwab?.listen();
      return result;
    });
  }
  // Form events do not leave a shadow root, and nothing leaves a closed one as itself.
  wrap(Element.prototype, "attachShadow", (call) => {
    const root = call();
    shadowRoots.add(new WeakRef(root));
    if (root.mode === "closed") closedHosts.add(root.host);
    for (const type of root.mode === "closed" ? Object.keys(listeners) : ["submit", "change"]) {
      root.addEventListener(type, onGesture, true);
    }
    watch(root);
    return root;
  });
  window.navigation?.addEventListener("currententrychange", moved);
  for (const name of ["pushState", "replaceState"]) {
    wrap(History.prototype, name, (call) => {
      call();
      moved();
    });
  }

  // For the outline: nothing else shows that a plain element is a control.
  const pressable = new WeakSet();
  wrap(EventTarget.prototype, "addEventListener", (call, [type], target) => {
    if (target instanceof Element && PRESSES.includes(type)) pressable.add(target);
    return call();
  });

  const value = { settle, hurry, rehearseTimers, rehearseClosing, listen, invalidSelectors, nameOf, stir, scripted };
  Object.defineProperty(window, "__stwab", { value: { ...value, shortcuts, pressable } });
}
