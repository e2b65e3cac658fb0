// Of the elements that bear a step's target name, the index of the one that is meant, or -1.
// The word __stwab tells the recorder that this is no script of the agent's.
(candidates, { within, acting, clicking }) => {
  const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
  const POPUP = `${DIALOG}, [role=menu], [role=listbox]`;
  const PART = `${POPUP}, tr, [role=row], li, [role=listitem], form, fieldset, section, article, details, nav, aside,
    [role=region], [role=group], [role=tabpanel], [role=navigation]`;
  const tidy = (text) => (text || "").replace(/\s+/g, " ").trim().toLowerCase();
  const parent = (element) => element.parentElement || element.getRootNode().host;
  const lineage = (element) => (element ? [element, ...lineage(parent(element))] : []);

  // Everything outside a modal dialog is inert.
  const modals = acting ? [...document.querySelectorAll("dialog:modal")] : [];
  const reachable = (element) => !modals.length || lineage(element).some((node) => modals.includes(node));
  const behind = (element) => (lineage(element).some((node) => node.matches(POPUP)) ? 0 : 1);

  const wanted = tidy(within);
  const holds = (element) => tidy(element.innerText).includes(wanted) && element.checkVisibility();
  const innermost = (element) => {
    const children = [...element.children].filter(holds);
    return children.length ? children.flatMap(innermost) : [element];
  };
  const holders = [];
  if (within && candidates.length) {
    for (const root of new Set([document, ...candidates.map((element) => element.getRootNode())])) {
      const tops = root === document ? [document.body] : [...root.children];
      for (const element of tops.filter((top) => top && holds(top)).flatMap(innermost))
        holders.push([element, tidy(element.innerText)]);
      for (const element of root.querySelectorAll("[aria-label]"))
        if (element.matches(PART) && tidy(element.ariaLabel) === wanted) holders.push([element, wanted]);
    }
  }

  // "Order 12" means the row of order 12 before that of order 120.
  const looseness = (text) => {
    const isWord = (character) => /[\p{L}\p{N}]/u.test(character || "");
    const at = text.indexOf(wanted);
    return text === wanted ? 0 : isWord(text[at - 1]) || isWord(text[at + wanted.length]) ? 2 : 1;
  };
  const whole = holders.filter(([, text]) => looseness(text) < 2);
  const ranks = (element) => {
    if (!within) return [[behind(element)]];
    const own = lineage(element);
    return (whole.length ? whole : holders).flatMap(([holder, text]) => {
      const line = lineage(holder);
      const part = line.find((node) => node.matches(DIALOG)) || line.find((node) => node.matches(PART));
      const distance = line.findIndex((node) => own.includes(node));
      if (part ? !own.includes(part) : line[distance] === document.body) return [];
      // With no part around the text, a row elsewhere on the page is still somebody else's.
      if (!part && own.some((node) => node.matches("tr, [role=row]"))) return [];
      return [[part ? 0 : 1, behind(element), looseness(text), distance]];
    });
  };

  // A form may call both its name field and its button "Login", and so may a link above it.
  const FIELD = `textarea, select, [contenteditable], [role=textbox],
    input:not([type=submit], [type=button], [type=image], [type=reset], [type=checkbox], [type=radio], [type=file])`;
  const unfit = (element) => {
    if (!clicking) return 0;
    if (element.matches(FIELD)) return 2;
    return element.type === "submit" && element.form?.contains(document.activeElement) ? 0 : 1;
  };

  const compare = (a, b) => a.map((value, i) => value - b[i]).find((difference) => difference) || 0;
  const ranked = candidates.flatMap((element, index) =>
    reachable(element) ? ranks(element).map((rank) => [...rank, unfit(element), index]) : [],
  );
  return ranked.length ? ranked.sort(compare)[0].at(-1) : -1;
}
