// Writes one frame as text, and numbers its controls. It changes nothing in the page.
// `prefix` is the reference of the frame's own element.
(prefix) => {
  const { Set, WeakMap, WeakRef } = window;
  const state = (window[Symbol.for("stwab.outline")] ??= { numbers: new WeakMap(), elements: [] });
  // A space that survives the tidying of lines, and the bounds of a frame's number, which outline.py fills in.
  const [HARD, FRAME] = ["\x01", "\x02"];
  const setOf = (names) => new Set(names.split(/\s+/));
  const CONTROLS = setOf(`button link menuitem menuitemcheckbox menuitemradio tab option checkbox radio switch treeitem
    combobox textbox searchbox slider spinbutton`);
  const ANNOUNCED = setOf("dialog alertdialog alert menu listbox meter progressbar canvas");
  const ITEMS = setOf("li listitem article");
  const UNREAD = setOf("script style template noscript head defs symbol metadata datalist");
  const OPAQUE = setOf("input textarea select iframe frame video audio meter progress");
  const ROLES = {
    __proto__: null, button: "button", summary: "button", textarea: "textbox", progress: "progressbar", svg: "img",
    nav: "navigation", ul: "list", ol: "list", section: "region", fieldset: "group", frame: "iframe", tr: "row",
    div: "group", span: "group",
  };
  const INPUTS = {
    __proto__: null, checkbox: "checkbox", radio: "radio", range: "slider", number: "spinbutton", search: "searchbox",
    submit: "button", button: "button", reset: "button", image: "button", file: "button",
  };
  const HINTS = `title aria-description placeholder data-tooltip data-tooltip-content data-tippy-content data-bs-title
    data-bs-original-title data-original-title`.split(/\s+/);
  const HANDLED = `[onclick], [ondblclick], [oncontextmenu], [ondrop], [draggable=true], [aria-haspopup], [aria-sort],
    [aria-expanded], [aria-selected], [aria-pressed], [aria-checked], [tabindex="0"]`;

  // Icon fonts use the private range, which means nothing without the font.
  const clean = (text) => (text || "").replace(/[\x01\x02\ue000-\uf8ff]/g, "");
  const tidy = (text) => (text || "").replace(/[\s\x01]+/g, " ").trim();
  const quote = (text) => JSON.stringify(text).replaceAll("  ", HARD + HARD);
  const holds = (whole, part) => whole.replace(/\s/g, "").includes(part.replace(/\s/g, ""));
  const linesOf = (text) => text.split("\n").map((line) => line.replace(/ +/g, " ").trim()).filter(Boolean);
  const saysFirst = (text, name) => text.trim().replace(/^#+ |^\w+ "/, "").startsWith(name);
  const indented = (text) => linesOf(text).map((line) => `\n${HARD}${line}`).join("");
  // The recorder's, so that a control has the name here that its click has in the episode.
  const nameOf = (element) => tidy(clean(window.__stwab?.nameOf(element) ?? element.getAttribute("aria-label")));
  const isLabelled = (element) => element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  const modal = [...document.querySelectorAll("dialog:modal")].pop();
  let controls = 0;
  let lastOptions = "";
  let lastHeading = "";

  const numberOf = (element) => {
    if (!state.numbers.has(element)) state.numbers.set(element, state.elements.push(new WeakRef(element)));
    return state.numbers.get(element);
  };

  const roleOf = (element) => {
    const tag = element.localName;
    const given = tidy(element.getAttribute("role")).split(" ")[0];
    if (given && given !== "none" && given !== "presentation") return given;
    if (tag === "input") return element.list ? "combobox" : INPUTS[element.type] || "textbox";
    if (tag === "select") return element.multiple || element.size > 1 ? "listbox" : "combobox";
    if (tag === "a" || tag === "area") return element.matches(":any-link") ? "link" : "group";
    return element.isContentEditable ? "textbox" : ROLES[tag] || tag;
  };

  // A styled checkbox or upload hides the real one, and only its label can be clicked.
  const standIn = (input) => {
    if (!input?.matches("input:is([type=checkbox], [type=radio], [type=file])")) return null;
    const label = [...input.labels].find(isShown);
    if (!label) return null;
    const { opacity, zIndex, pointerEvents } = getComputedStyle(input);
    const behind = opacity === "0" && (label.contains(input) || zIndex < 0 || pointerEvents === "none");
    return behind || input.offsetWidth <= 1 || !isShown(input) ? label : null;
  };

  const statesOf = (element, role) => {
    const aria = (name) => element.getAttribute(`aria-${name}`);
    const isInput = element.localName === "input";
    const toggles = isInput && /^(checkbox|radio)$/.test(element.type);
    const checked = toggles ? (element.indeterminate ? "mixed" : String(element.checked)) : aria("checked");
    const expanded = element.localName === "summary" ? String(element.parentElement?.open) : aria("expanded");
    const on = (name) => aria(name) && aria(name) !== "false";
    const states = [
      isInput && /^(password|file|date|time|datetime-local|month|week|color)$/.test(element.type) && element.type,
      { true: "checked", mixed: "partly checked" }[checked],
      { true: "expanded", false: "collapsed" }[expanded],
      ...["pressed", "selected", "current", "invalid", "busy"].filter(on),
      (element.matches(":disabled") || on("disabled")) && "disabled",
      ...["required", "readonly"].filter((name) => element.hasAttribute(name) || on(name)),
      /ending$/.test(aria("sort")) && aria("sort"),
      element === modal && "modal",
      CONTROLS.has(role) && element.matches(":focus") && "focused",
    ].filter(Boolean);
    return states.length ? ` [${states.join(", ")}]` : "";
  };

  const valueOf = (element, role, style) => {
    const tag = element.localName;
    const is = (value) => (value ? ` = ${quote(value)}` : "");
    const all = (options) => [...options].map((option) => quote(tidy(option.label))).join(", ");
    if (tag === "select") {
      const options = all([...element.options].filter((option) => !option.matches(":disabled, [hidden]")));
      const offered = options === lastOptions ? "the same options" : options;
      lastOptions = options;
      return ` = ${all(element.selectedOptions) || "none"}${options && ` of ${offered}`}`;
    }
    if (element.isContentEditable) return is(element.innerText.trimEnd());
    if (tag === "input" && element.type === "file") return is([...element.files].map((file) => file.name).join(", "));
    if (element.hasAttribute("aria-valuetext")) return is(element.getAttribute("aria-valuetext"));
    if (tag === "meter" || tag === "progress") return ` = ${element.value} of ${element.max}`;
    if (tag !== "input" && tag !== "textarea") return is(element.getAttribute("aria-valuenow"));
    if (/^(button|checkbox|radio)$/.test(INPUTS[element.type])) return "";
    const secret = element.type === "password" || (style.webkitTextSecurity || "none") !== "none";
    return is(secret && element.value ? "***" : element.value);
  };

  // What a person gets by hovering, or a screen reader from a place that is not shown.
  const hintsOf = (element, said) => {
    const root = element.getRootNode();
    const described = (element.getAttribute("aria-describedby")?.split(/\s+/) ?? []).map((id) => root.getElementById(id));
    const hints = [
      ...HINTS.map((name) => element.getAttribute(name)),
      // A field that has no label is known by what it is sent as.
      said || !element.matches("input, select, textarea") ? "" : element.getAttribute("name"),
      ...described.filter((other) => other && !isShown(other)).map((other) => other.textContent),
    ].map((hint) => tidy(clean(hint)));
    return [...new Set(hints)].filter((hint) => !holds(said, hint.replace(/(…|\.{3})$/, ""))).map((hint) => ` (${hint})`).join("");
  };

  const destinationOf = (element, name) => {
    const href = element.matches("a[href], area[href]") && element.href;
    if (typeof href !== "string" || href.startsWith("javascript:")) return "";
    const leaves = element.origin !== window.origin && !holds(name, href.replace(/^mailto:|^tel:/, ""));
    return leaves || !name ? ` -> ${(leaves ? href : element.getAttribute("href")).slice(0, 200)}` : "";
  };

  const generated = (element, side) => {
    const style = getComputedStyle(element, side);
    const content = style.content;
    if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
    const strings = content.replace(/url\("(?:\\.|[^"\\])*"\)/g, "").split('" / "').pop();
    const text = strings.replace(/\\a ?/g, " ").replace(/\\(.)|"/g, "$1");
    // The rest is arrows and bullets.
    return /[\p{L}\p{N}]/u.test(text) ? ` ${clean(text)} ` : "";
  };

  const childrenOf = (element, style) => {
    if (OPAQUE.has(element.localName) || element.isContentEditable || style.contentVisibility === "hidden") return [];
    if (element.localName === "details" && !element.open) return element.querySelectorAll(":scope > summary");
    const assigned = element.localName === "slot" ? element.assignedNodes() : [];
    return assigned.length ? assigned : (element.shadowRoot || element).childNodes;
  };

  const partsOf = (element, style, around) => {
    const readable = style.visibility === "visible" && !around.mute;
    const parts = [readable ? generated(element, "::before") : ""];
    for (const child of childrenOf(element, style)) {
      if (child.nodeType === 1) parts.push(read(child, around));
      else if (child.nodeType !== 3 || !readable) continue;
      else if (style.whiteSpaceCollapse === "collapse") parts.push(clean(child.data).replace(/\s+/g, " "));
      else if (style.whiteSpaceCollapse === "preserve-breaks") parts.push(clean(child.data));
      else parts.push(clean(child.data).replace(/[ \t]/g, (space) => (space === " " ? HARD : HARD.repeat(4))));
    }
    parts.push(readable ? generated(element, "::after") : "");
    return parts;
  };

  // A table that lays out the page has whole sections for cells.
  const isSection = (text) => linesOf(text).length > 6 || /\x02|^ *(#+ |\x01)/m.test(text);
  const asLine = (text) => linesOf(text).join("; ");
  const joined = (parts, element, role) => {
    const text = parts.join("");
    if (element.localName === "dt") return `${text.trim().replace(/:$/, "")}:`;
    if (element.localName === "dl") return text.replace(/:\n\s*/g, ": ");
    if (role !== "row") return ITEMS.has(role) && !isSection(text) ? asLine(text) : text;
    const cells = parts.filter((part) => part.includes("\n") || part.trim());
    return cells.some(isSection) ? text : cells.map(asLine).join(" | ");
  };

  const asControl = (element, role, style, content, { nested, target, inert }) => {
    let name = nameOf(element);
    let rest = nested ? "" : tidy(content);
    if (nested && !isLabelled(element)) name = name.slice(0, 60);
    if (rest && holds(rest, name)) [name, rest] = [rest, ""];
    const ref = inert ? "" : ` [ref=${prefix}r${numberOf(target)}]`;
    const head = `${role} ${quote(name)}${ref}${statesOf(element, role)}${valueOf(element, role, style)}`;
    const tail = `${hintsOf(element, name + rest)}${destinationOf(element, name)}`;
    controls++;
    return ` ${head}${tail}${holds(name, rest) ? "" : ` ${rest}`} ${nested ? `${indented(content)}\n` : ""}`;
  };

  const asText = (element, role, style, content, around) => {
    const tag = element.localName;
    const name = isLabelled(element) || element.hasAttribute("alt") || role === "iframe" ? nameOf(element) : "";
    const details = statesOf(element, role) + valueOf(element, role, style);
    const hints = hintsOf(element, name + content);
    if (around.inControl && role !== "iframe") return name || details ? ` ${name}${details} ${content}` : content + hints;
    if (role === "iframe") content = `${FRAME}${numberOf(element)}${FRAME}`;
    const announced = role === "iframe" || (ANNOUNCED.has(role) && (role !== "alert" || content.trim()));
    const repeated = saysFirst(content, name) || (name === lastHeading && content.trim());
    if (announced || details || (name && !repeated)) {
      const head = `${role}${name && ` ${quote(name)}`}${details}${hints}`;
      if (role !== "iframe" && linesOf(content).length < 2) return ` ${head} ${content} `;
      return `\n${head}:${announced ? indented(content) : `\n${content}`}\n`;
    }
    if (!content.trim()) return content + hints;
    const level = role === "heading" ? element.getAttribute("aria-level") || 2 : /^h([1-6])$/.exec(tag)?.[1];
    if (level) lastHeading = tidy(content);
    if (level) return `${"#".repeat(Math.min(level, 6) || 2)} ${content.trim()}${hints}`;
    if (ITEMS.has(role) && linesOf(content).length > 1) return `- ${content.trim()}${hints}`;
    return tag === "del" || tag === "s" ? `~~${content}~~${hints}` : content + hints;
  };

  // The cursor is inherited, so it marks the outermost element that has it, and the items of a list inside that.
  const pointsOfItself = (element, style, around) => {
    if (!around.pointer) return true;
    if (around.inControl || !/^(block|flex|list-item|table-row)$/.test(style.display)) return false;
    const kind = element.classList[0];
    const neighbours = [element.previousElementSibling, element.nextElementSibling];
    return element.matches("li, tr") || Boolean(kind && neighbours.some((other) => other?.classList[0] === kind));
  };

  const read = (element, around) => {
    const tag = element.localName;
    if (UNREAD.has(tag)) return "";
    if (tag === "br") return "\n";
    const style = getComputedStyle(element);
    if ((style.display === "none" && tag !== "area") || (tag === "input" && standIn(element))) return "";
    const labelled = tag === "label" ? element.control : null;
    const subject = labelled && standIn(labelled) === element ? labelled : element;
    const role = roleOf(subject);
    const pointer = style.cursor === "pointer";
    const known = CONTROLS.has(role) || subject.matches("input, select, textarea");
    const reacts = !labelled && (element.matches(HANDLED) || (pointer && pointsOfItself(element, style, around)));
    const inert = element !== modal && (around.inert || element.hasAttribute("inert"));
    const isControl = known || (reacts && !/^(body|iframe|dialog|alertdialog)$/.test(role));
    // A label's text is in its control's name already.
    const repeats = labelled && isShown(labelled) && !isLabelled(labelled) && element.textContent.length < 300;
    const mute = Boolean(repeats) || (around.mute && !isControl);
    const before = controls;
    const inControl = known || around.inControl;
    const parts = partsOf(element, style, { pointer, inert, mute, inControl });
    let text = joined(parts, element, role);
    if (style.visibility === "visible") {
      const how = { nested: controls > before || text.includes(FRAME), target: element, inert };
      const kind = known || element.hasAttribute("role") || role === "row" ? role : "clickable";
      // A region that only takes the focus, to scroll, is no button with all its text for a name.
      how.nested ||= !known && isSection(text);
      text = isControl ? asControl(subject, kind, style, text, how) : asText(element, role, style, text, around);
    }
    if (style.display === "inline" || style.display === "contents") return tag === "text" ? ` ${text} ` : text;
    return style.display.startsWith("inline") ? ` ${text} ` : `\n${text}\n`;
  };

  const top = document.body || document.documentElement;
  const text = top ? read(top, { inert: Boolean(modal) }) : "";
  return linesOf(text).join("\n").replaceAll(HARD, " ").replace(/ +$/gm, "").toWellFormed();
}
