// Writes one frame as text, and numbers its controls. It changes nothing in the page.
// It runs once for each document, so that later steps find its functions compiled.
() => {
  const { Set, WeakMap, WeakRef, getComputedStyle, origin } = window;
  const numbers = new WeakMap();
  const elements = [];
  // A space that survives the tidying of lines; the bounds of a frame's number, which outline.py fills in; and the start
  // of a reference, which the page's own text must not be able to imitate.
  const [HARD, FRAME, REF] = ["\x01", "\x02", "\x03"];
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
  const HANDLED = `[ondblclick], [onmousedown], [oncontextmenu], [ondrop], [draggable=true], [aria-haspopup], [aria-sort],
    [aria-expanded], [aria-selected], [aria-pressed], [aria-checked], [tabindex]:not([tabindex^="-"]),
    [role=gridcell][tabindex]`;
  // An element with none of these attributes, which most are, has no hint, no handler and only its tag's state.
  const TELLING = new RegExp(
    `^(aria-.*|on.*|role|alt|contenteditable|draggable|tabindex|inert|required|readonly|(row|col)span|${HINTS.join("|")})$`,
  );
  const WORD = /[\p{L}\p{N}\p{Sc}%✓✔✗✘☐☑☒★☆⚠]/u;
  const WHOLE = /^(html|body|iframe|dialog|alertdialog)$/;
  const PLAIN = setOf("div span p td th tr b i");
  const STATEFUL = setOf("dialog fieldset meter progress");

  // Icon fonts use the private range, which means nothing without the font.
  const clean = (text) => (text || "").replace(/[\x01-\x03\ue000-\uf8ff]/g, "");
  const tidy = (text) => (text || "").replace(/[\s\x01]+/g, " ").trim();
  const quote = (text) => JSON.stringify(text).replaceAll("  ", HARD + HARD);
  const bare = (text) => text.replace(/\s/g, "");
  const holds = (whole, part) => whole.includes(part) || bare(whole).includes(bare(part));
  const linesOf = (text) => text.split("\n").map((line) => line.replace(/ +/g, " ").trim()).filter(Boolean);
  const saysFirst = (text, name) => text.trim().replace(/^#+ |^\w+ "/, "").startsWith(name);
  const indented = (text) => linesOf(text).map((line) => `\n${HARD}${line}`).join("");
  // The recorder's, so that a control has the name here that its click has in the episode.
  const nameOf = (element) => tidy(clean(window.__stwab?.nameOf(element) ?? element.getAttribute("aria-label")));
  const isLabelled = (element) => element.hasAttribute("aria-label") || element.hasAttribute("aria-labelledby");
  const isShown = (element) => element.checkVisibility({ visibilityProperty: true });
  // The walk never enters an editor, so it meets only the outermost element of one.
  const isEditor = (element, telling) => (telling || element === root) && element.isContentEditable;
  const isModal = (element) => element.localName === "dialog" && element.matches(":modal");
  const isTelling = (element) => element.hasAttributes() && element.getAttributeNames().some((name) => TELLING.test(name));
  let root, prefix, active, controls, lastOptions, lastHeading;

  const numberOf = (element) => {
    if (!numbers.has(element)) numbers.set(element, elements.push(new WeakRef(element)));
    return numbers.get(element);
  };

  const roleOf = (element, telling) => {
    const tag = element.localName;
    const given = telling && tidy(element.getAttribute("role")).split(" ")[0];
    if (given && given !== "none" && given !== "presentation") return given;
    if (tag === "input") return element.list ? "combobox" : INPUTS[element.type] || "textbox";
    if (tag === "select") return element.multiple || element.size > 1 ? "listbox" : "combobox";
    if (tag === "a" || tag === "area") return element.matches(":any-link") ? "link" : "group";
    return isEditor(element, telling) ? "textbox" : ROLES[tag] || tag;
  };

  // A styled checkbox or upload hides the real one, and only its label can be clicked.
  const standIn = (input) => {
    if (!/^(checkbox|radio|file)$/.test(input.type)) return null;
    const label = [...input.labels].find(isShown);
    if (!label) return null;
    const { opacity, zIndex, pointerEvents } = getComputedStyle(input);
    const behind = opacity === "0" && (label.contains(input) || zIndex < 0 || pointerEvents === "none");
    return behind || input.offsetWidth <= 1 || !isShown(input) ? label : null;
  };
  // A label that holds only a positioned mark has no size of its own, and cannot be clicked.
  const drawnPart = (label, input) =>
    [label, ...label.children].find((part) => part !== input && part.offsetWidth && part.offsetHeight) ?? label;

  const statesOf = (element, role, telling) => {
    if (!telling && role === "link") return element.matches(":focus") ? " [focused]" : "";
    const aria = (name) => (telling ? element.getAttribute(`aria-${name}`) : null);
    const isInput = element.localName === "input";
    const toggles = isInput && /^(checkbox|radio)$/.test(element.type);
    const checked = toggles ? (element.indeterminate ? "mixed" : String(element.checked)) : aria("checked");
    const expanded = element.localName === "summary" ? String(element.parentElement?.open) : aria("expanded");
    const on = (name) => (aria(name) || "false") !== "false";
    const states = [
      isInput && /^(password|file|date|time|datetime-local|month|week|color)$/.test(element.type) && element.type,
      { true: "checked", mixed: "partly checked" }[checked],
      { true: "expanded", false: "collapsed" }[expanded],
      { true: "pressed", mixed: "partly pressed" }[aria("pressed")],
      ...["selected", "current", "invalid", "busy"].filter(on),
      (element.matches(":disabled") || on("disabled")) && "disabled",
      ...["required", "readonly"].filter((name) => element.hasAttribute(name) || on(name)),
      /ending$/.test(aria("sort")) && aria("sort"),
      isModal(element) && "modal",
      CONTROLS.has(role) && (element === active || element.matches(":focus")) && "focused",
    ].filter(Boolean);
    return states.length ? ` [${states.join(", ")}]` : "";
  };

  const listed = (options) => {
    const one = (option, index, all) => {
      const group = option.closest("optgroup");
      const opens = group && group !== all[index - 1]?.closest("optgroup") ? `${tidy(clean(group.label))}: ` : "";
      const text = option.closest("datalist") ? option.value : option.label;
      return `${opens}${quote(tidy(text))}${option.disabled || group?.disabled ? " [disabled]" : ""}`;
    };
    return [...options].filter((option) => option.selected || !option.hidden).map(one).join(", ");
  };

  // What a control can be set to.
  const choicesOf = (element, role) => {
    if (role === "slider" || role === "spinbutton") {
      const end = (name) => tidy(clean(element.getAttribute(name) ?? element.getAttribute(`aria-value${name}`)));
      return `${end("min") && ` from ${end("min")}`}${end("max") && ` up to ${end("max")}`}`;
    }
    const options = role.endsWith("box") ? listed((element.list ?? element).options ?? []) : "";
    if (!options) return "";
    const offered = options === lastOptions ? "the same options" : options;
    lastOptions = options;
    return ` of ${offered}`;
  };

  const valueOf = (element, style) => {
    const tag = element.localName;
    const is = (value) => (value ? ` = ${quote(value)}` : "");
    if (tag === "select") return ` = ${listed(element.selectedOptions) || "none"}`;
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
    const described = (element.hasAttribute("aria-describedby") && element.ariaDescribedByElements) || [];
    const hints = [
      ...HINTS.map((name) => element.getAttribute(name)),
      // A field that has no label is known by what it is sent as.
      said || !element.matches("input, select, textarea") ? "" : element.getAttribute("name"),
      element.rowSpan > 1 && said.trim() ? `${element.rowSpan} rows` : "",
      element.colSpan > 1 && said.trim() && element.nextElementSibling ? `${element.colSpan} columns` : "",
      ...described.filter((other) => !isShown(other)).map((other) => other.textContent),
    ].filter(Boolean).map((hint) => tidy(clean(hint)));
    return [...new Set(hints)].filter((hint) => !holds(said, hint.replace(/(…|\.{3})$/, ""))).map((hint) => ` (${hint})`).join("");
  };

  const destinationOf = (element, name) => {
    const href = element.href;
    if (typeof href !== "string" || !href || href.startsWith("javascript:")) return "";
    const leaves = element.origin !== origin && !holds(name, href.replace(/^mailto:|^tel:/, ""));
    return leaves || !name ? ` -> ${(leaves ? href : element.getAttribute("href")).slice(0, 200)}` : "";
  };

  // Asking each element for its ::before and ::after is a third of the work, and a few rules are quicker to read.
  const mayGenerateWords = () => {
    let left = document.getElementsByTagName("*").length;
    const wordy = (rule) =>
      --left < 0 || WORD.test(rule.style?.content?.replace(/^(none|normal)$/, "") ?? "") || anyIn(rule.styleSheet) || anyIn(rule);
    const anyIn = (holder) => Array.prototype.some.call(holder?.cssRules ?? [], wordy);
    try {
      return [...document.styleSheets, ...document.adoptedStyleSheets].some(anyIn);
    } catch {
      return true; // A sheet from another origin cannot be read.
    }
  };

  const generated = (element, side) => {
    const style = getComputedStyle(element, side);
    const content = style.content;
    if (!content.includes('"') || style.display === "none" || style.visibility !== "visible") return "";
    // Only the strings: an image has no words, and the value of a counter cannot be read.
    const strings = content.replace(/("(?:\\.|[^"\\])*")|[\w-]+\((?:"(?:\\.|[^"\\])*"|[^")])*\)/g, "$1").split(' / "').pop();
    const text = strings.replace(/\\a ?/g, " ").replace(/\\(.)|"/g, "$1");
    // The rest is arrows and bullets.
    return WORD.test(text) ? ` ${clean(text)} ` : "";
  };

  const childrenOf = (element, tag, style) => {
    if (style.contentVisibility === "hidden") return [];
    if (tag === "details" && !element.open) return element.querySelectorAll(":scope > summary");
    const children = tag === "slot" ? element.assignedNodes() : [];
    if (children.length) return children;
    for (let child = (element.shadowRoot || element).firstChild; child; child = child.nextSibling) children.push(child);
    return children;
  };

  const spaced = (text, style) => {
    if (!/^\s|\s\s|[^\S ]|\s$/.test(text)) return text;
    const collapse = style.whiteSpaceCollapse;
    if (collapse === "collapse") return text.replace(/\s+/g, " ");
    return collapse === "preserve-breaks" ? text : text.replace(/[ \t]/g, (space) => HARD.repeat(space === " " ? 1 : 4));
  };

  const partsOf = (element, tag, style, opaque, readable, around) => {
    const decorated = readable && around.generates;
    const parts = decorated ? [generated(element, "::before")] : [];
    for (const child of opaque ? [] : childrenOf(element, tag, style)) {
      const type = child.nodeType;
      if (type === 1) parts.push(read(child, around));
      else if (type === 3 && readable) parts.push(spaced(clean(child.data), style));
    }
    if (decorated) parts.push(generated(element, "::after"));
    const counts = tag === "ol" && style.listStyleType === "decimal" && !element.reversed;
    return counts ? numbered(parts, element.start) : parts;
  };

  // A table that lays out the page has whole sections for cells.
  const isOneLine = (text) => !/\n|  /.test(text.trim());
  const isSection = (text) => /\x02|^ *(#+ |\x01)/m.test(text) || (!isOneLine(text) && linesOf(text).length > 6);
  const asLine = (text) => (isOneLine(text) ? text.trim() : linesOf(text).join("; "));
  const numbered = (parts, next) => parts.map((part) => (part.trim() ? `\n${next++}. ${part.trimStart()}` : part));
  const joined = (parts, tag, role) => {
    const text = parts.join("");
    if (tag === "dt") return `${text.trim().replace(/:$/, "")}:`;
    if (tag === "dl") return text.replace(/:\n\s*/g, ": ");
    if (role !== "row") return ITEMS.has(role) && !isSection(text) ? asLine(text) : text;
    const cells = parts.filter((part) => part.includes("\n") || part.trim());
    return cells.some(isSection) ? text : cells.map(asLine).join(" | ");
  };

  const asControl = (element, role, style, content, { nested, target, inert, telling }) => {
    let rest = nested ? "" : tidy(content);
    // Most controls are plain links, whose name is their text.
    const isPlain = !telling && role === "link" && !element.firstElementChild;
    let name = (isPlain && rest) || nameOf(element);
    if (nested && !isLabelled(element)) name = name.slice(0, 60);
    if (rest && (holds(rest, name) || holds(rest.replace(/[|~^#]/g, ""), name))) [name, rest] = [rest, ""];
    const ref = inert ? "" : ` ${REF}${prefix}r${numberOf(target)}]`;
    const value = isPlain ? "" : valueOf(element, style) + choicesOf(element, role);
    const head = `${role} ${quote(name)}${ref}${statesOf(element, role, telling)}${value}`;
    const tail = `${telling || !name ? hintsOf(element, name + rest) : ""}${destinationOf(element, name)}`;
    controls++;
    return ` ${head}${tail}${holds(name, rest) ? "" : ` ${rest}`} ${nested ? `${indented(content)}\n` : ""}`;
  };

  const asText = (element, tag, role, style, content, telling, around) => {
    const name = role === "iframe" || (telling && (isLabelled(element) || element.hasAttribute("alt"))) ? nameOf(element) : "";
    const details = telling || STATEFUL.has(tag) ? statesOf(element, role, telling) + valueOf(element, style) : "";
    const hints = telling ? hintsOf(element, name + content) : "";
    if (around.inControl && role !== "iframe") return name || details ? ` ${name}${details} ${content}` : content + hints;
    if (role === "iframe") content = `${FRAME}${numberOf(element)}${FRAME}`;
    const announced = role === "iframe" || (ANNOUNCED.has(role) && (role !== "alert" || content.trim()));
    const adds = name && !saysFirst(content, name) && !(name === lastHeading && content.trim());
    if (announced || details || adds) {
      const head = `${role}${name && ` ${quote(name)}`}${details}${hints}`;
      if (role !== "iframe" && linesOf(content).length < 2) return ` ${head} ${content} `;
      return `\n${head}:${announced ? indented(content) : `\n${content}`}\n`;
    }
    if (!content.trim()) return content + hints;
    const level = role === "heading" ? element.getAttribute("aria-level") || 2 : /^h([1-6])$/.exec(tag)?.[1];
    if (level) lastHeading = tidy(content);
    if (level) return `${"#".repeat(Math.min(level, 6) || 2)} ${content.trim()}${hints}`;
    if (ITEMS.has(role) && linesOf(content).length > 1) return `- ${content.trim()}${hints}`;
    return content + hints;
  };

  // Where only the look tells a price of 19.99 from 1999, an old one from the new, or a badge from the word before it.
  const asItLooks = (text, tag, style, inline) => {
    if (!text.trim()) return text;
    if (style.textDecorationLine.includes("line-through")) text = text.replace(/\S(.*\S)?/s, "~~$&~~");
    if (!inline) return text;
    if (tag === "sup") return `^${text}`;
    return style.margin === "0px" && style.padding === "0px" ? text : ` ${text} `;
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
    const display = style.display;
    if ((display === "none" && tag !== "area") || (tag === "input" && standIn(element))) return "";
    const labelled = tag === "label" ? element.control : null;
    const subject = labelled && standIn(labelled) === element ? labelled : element;
    const telling = subject !== element || isTelling(element);
    const role = roleOf(subject, telling);
    const pointer = style.cursor === "pointer";
    const known = CONTROLS.has(role) || subject !== element || tag === "input" || tag === "select" || tag === "textarea";
    const handled = element.onclick || (telling && element.matches(HANDLED));
    const reacts = !labelled && (handled || (pointer && pointsOfItself(element, style, around)));
    const inert = (around.inert && !isModal(element)) || (telling && element.hasAttribute("inert"));
    const isControl = known || (reacts && !WHOLE.test(role));
    // A label's text is in its control's name already, but for what is hidden from screen readers.
    const repeats = labelled && isShown(labelled) && !isLabelled(labelled) && element.textContent.length < 300;
    const mute = Boolean(repeats) || (around.mute && !isControl && element.ariaHidden !== "true");
    const before = controls;
    const inControl = known || around.inControl;
    // A shadow root has style sheets of its own.
    const generates = around.generates || Boolean(element.shadowRoot) || tag.includes("-");
    const visible = style.visibility === "visible";
    const opaque = OPAQUE.has(tag) || isEditor(element, telling);
    const parts = partsOf(element, tag, style, opaque, visible && !mute, { pointer, inert, mute, inControl, generates });
    let text = asItLooks(joined(parts, tag, role), tag, style, display === "inline" && !isControl);
    // Around other controls or several lines, a listener only serves what lies inside.
    const listens = !inControl && controls === before && !mute && window.__stwab?.pressable.has(element);
    if (visible && (isControl || (listens && text.trim() && isOneLine(text) && !WHOLE.test(role)))) {
      // A region that only takes the focus, to scroll, is no button with all its text for a name.
      const nested = controls > before || text.includes(FRAME) || (!known && isSection(text));
      const kind = known || element.hasAttribute("role") || role === "row" ? role : "clickable";
      const target = subject === element ? element : drawnPart(element, subject);
      text = asControl(subject, kind, style, text, { nested, target, inert, telling });
    } else if (visible && (telling || !PLAIN.has(tag))) text = asText(element, tag, role, style, text, telling, around);
    if (display === "inline" || display === "contents") return tag === "text" ? ` ${text} ` : text;
    return display.startsWith("inline") ? ` ${text} ` : `\n${text}\n`;
  };

  // `frame` is the reference of the frame's own element.
  const write = (frame) => {
    [prefix, controls, lastOptions, lastHeading] = [frame, 0, "", ""];
    active = document.activeElement?.ariaActiveDescendantElement;
    root = document.documentElement;
    const inert = Boolean(document.querySelector("dialog:modal"));
    const around = { pointer: false, inert, mute: false, inControl: false, generates: mayGenerateWords() };
    const text = linesOf(root ? read(root, around) : "").join("\n").replaceAll(HARD, " ").replace(/ +$/gm, "");
    return text.replaceAll("[ref=", "[ref\\=").replaceAll(REF, "[ref=").toWellFormed();
  };
  return { write, numbers, elements };
}
