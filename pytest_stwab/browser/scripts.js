// Part of recorder.js: the scripts that an agent evaluates, and the texts that they hand to the page.
// Such a text counts as entered once the page sends it, whichever editor or model it went through.
const LONGEST_SCRIPT = 4000;
const LITERAL = /"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|`((?:[^`\\]|\\.)*)`/g;
let lastScript = 0;
let handed = [];
const letters = (text) => text.replace(/<[^<>]*>|\\[nrt]/g, "").replace(/[^\p{L}\p{N}]+/gu, "").toLowerCase();
const hand = (value, depth = 0) => {
  if (typeof value === "string") {
    // A lone lower-case word is the script's own vocabulary, such as "click" or "text".
    if (letters(value).length < 4 || !/[\s\d@]|^\p{Lu}|[^\0-\x7f]/u.test(value)) return;
    see();
    handed = [...handed.slice(-50), { value, letters: letters(value), since: now() }];
  } else if (depth < 6 && (Array.isArray(value) || value?.constructor === Object)) {
    for (const inner of Object.values(value).slice(0, 50)) hand(inner, depth + 1);
  }
};
const alreadyEntered = (value) => (handed = handed.filter((text) => !letters(value).includes(text.letters)));
const noteHandedIn = (body) => {
  if (!handed.length) return;
  const parts = body instanceof FormData || body instanceof URLSearchParams ? [...body.values()] : [body];
  const decoded = (text) => (/^[\w%[\]]+=\S*$/.test(text) ? [...new URLSearchParams(text).values()].join(" ") : text);
  const sent = letters(parts.filter((part) => typeof part === "string").map(decoded).join(" "));
  for (const { value, since } of handed.filter((text) => sent.includes(text.letters))) {
    report({ kind: "input", type: "script", value, url: location.href, control: `${frameKey}:${since}`, since });
    alreadyEntered(value);
  }
};

// Playwright looks `eval` up to run a script. The page gets the real one, or its direct calls would lose their scope.
let pageEval = window.eval;
const agentEval = (source) => {
  if (source.includes("__stwab")) return (0, pageEval)(source);
  if (noteEditors()) see();
  // A long script is a tool that reads the page.
  const short = source.length < LONGEST_SCRIPT;
  if (short) for (const found of source.matchAll(LITERAL)) hand((found[1] ?? found[2] ?? found[3]).replace(/\\n/g, "\n"));
  enter({ cause: { at: (lastScript = now()), exact: true }, scripted: true });
  const result = (0, pageEval)(source);
  const handing = (original, self, args) => (hand(args), Reflect.apply(original, self, args));
  return short && typeof result === "function" ? new Proxy(result, { apply: handing }) : result;
};
Object.defineProperty(window, "eval", {
  configurable: true,
  get: () => (/UtilityScript\.evaluate/.test(stack().split("\n")[3]) ? agentEval : pageEval),
  set: (value) => (pageEval = value),
});
const scripted = () => !!running()?.scripted || !!outer()?.scripted();
