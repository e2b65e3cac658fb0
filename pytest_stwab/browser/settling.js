// Part of recorder.js: waits for what the page is doing, but not for what it does for ever.
// A request or timer that keeps coming back with no move by the agent is a poll, and is not waited for.
const pending = new Set();
const writing = new Set();
const polls = new Set();
let repeats = new Map();
let navigating = 0;
let lastWriteEnded = 0;
let wake = () => {};

const gesture = (click) => {
  repeats = new Map();
  stir(click);
};
const begin = (key, due = 0) => {
  const count = (repeats.get(key) || 0) + 1;
  repeats.set(key, count);
  const direct = window.event && now() - lastGesture < 50;
  const work = { key, due };
  if (count > 3 && due && !direct) polls.add(key);
  if (direct || (count <= 3 && !polls.has(key))) pending.add(work);
  const writes = /^(POST|PUT|PATCH|DELETE) /i.test(key);
  if (writes) writing.add(work);
  return () => {
    if (writes && hurrying) lastWriteEnded = now();
    if (writing.delete(work) | pending.delete(work)) wake();
  };
};
const nextTask = () =>
  new Promise((resolve) => {
    const channel = new MessageChannel();
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(0);
  });
const woken = () =>
  new Promise((resolve) => {
    wake = resolve;
    window.addEventListener("load", resolve, { once: true });
    later(resolve, 50);
  });
const afterDispatch = (event, action, ifCancelled = false) => {
  const end = begin(event);
  nextTask().then(() => {
    if (event.defaultPrevented === ifCancelled) action();
    end();
  });
};

// A request that the agent composed is marked for the proxy. Across origins a header would change what is sent.
const request = (method, target, relayed) => {
  const url = address(target);
  const agent = composed(relayed);
  if (agent) {
    see();
    gesture();
  }
  const local = url?.origin === origin;
  if (agent && url && !local) report({ kind: "composed", url: url.href.split("#")[0] });
  sending(String(method), url, agent);
  return { agent, mark: agent && local, key: agent ? {} : `${method} ${url?.origin}${url?.pathname}` };
};
// GraphQL asks one address for everything, so only the same operation again is a repeat.
const withOperation = (key, body) =>
  typeof key === "string" && typeof body === "string" ? key + (/"operationName":\s*"\w+"/.exec(body) ?? "") : key;
// Requests that each follow from the last one's response, on and on, are a long poll.
const continuing = () => {
  const { hops = 0, ...work } = lineage();
  return { ...work, hops: hops + 1, cause: hops < 8 ? work.cause : null, scripted: false, direct: false };
};
const responses = new WeakMap();
wrap(window, "fetch", (call, args) => {
  const [input, options] = args;
  const given = input instanceof Request ? input : null;
  const method = options?.method || given?.method || "GET";
  const { mark, key, agent } = request(method, given ? given.url : input, window.fetch !== ourFetch);
  if (!agent) noteHandedIn(options?.body);
  if (mark && (options?.mode || given?.mode) !== "no-cors") {
    const headers = new Headers(options?.headers || given?.headers);
    headers.set(config.agentHeader, "1");
    args[1] = { ...options, headers };
  }
  const size = pending.size;
  const end = begin(withOperation(key, options?.body));
  const awaited = pending.size > size;
  const work = continuing();
  return call().then(
    (response) => {
      responses.set(response, { awaited, work });
      enter(work);
      end();
      return response;
    },
    (error) => {
      end();
      throw error;
    },
  );
});
const ourFetch = window.fetch;
for (const name of ["json", "text", "blob", "arrayBuffer", "formData"]) {
  wrap(Response.prototype, name, (call, args, response) => {
    const { awaited, work } = responses.get(response) ?? {};
    const end = awaited ? begin({}) : () => {};
    return work ? call().finally(() => (enter(work), end())) : call();
  });
}
const opened = new WeakMap();
wrap(XMLHttpRequest.prototype, "open", (call, [method, url], xhr) => {
  call();
  const { mark, key } = request(method, url, xhr.open !== ourOpen);
  if (mark) xhr.setRequestHeader(config.agentHeader, "1");
  opened.set(xhr, key);
});
const ourOpen = XMLHttpRequest.prototype.open;
wrap(XMLHttpRequest.prototype, "send", (call, args, xhr) => {
  if (!composed()) noteHandedIn(args[0]);
  const end = begin(withOperation(opened.get(xhr), args[0]));
  const work = continuing();
  xhr.addEventListener("readystatechange", () => enter(work));
  xhr.addEventListener("loadend", end, { once: true });
  try {
    return call();
  } catch (error) {
    end();
    throw error;
  }
});
wrap(Navigator.prototype, "sendBeacon", (call, [target]) => {
  const url = address(target)?.href;
  if (composed()) report({ kind: "composed", url });
  sending("POST", address(target));
  report({ kind: "sent", url });
  return call();
});
window.navigation?.addEventListener("navigate", (event) => {
  // A redirect that was timed for later is not the agent's visit.
  if (hurrying && !event.formData && !event.destination.sameDocument) return event.preventDefault();
  see();
  // An address that the agent enters starts afresh, even if only its hash is new.
  if (event.userInitiated && now() - lastGesture > 50) {
    repeats = new Map();
    polls.clear();
  }
  if (!event.destination.sameDocument && event.downloadRequest === null) navigating = now();
  const since = now();
  if (event.downloadRequest !== null) afterDispatch(event, () => report({ kind: "download", since }));
});
for (const type of ["navigateerror", "navigatesuccess"]) {
  window.navigation?.addEventListener(type, () => {
    navigating = 0;
    wake();
  });
}

// In a sandbox that forbids scripts we can be called, but no listener or timer of ours ever is.
let scriptless = true;
const probe = new EventTarget();
probe.addEventListener("probe", () => (scriptless = false));
probe.dispatchEvent(new Event("probe"));

let unwatched = false;
const noteUnwatched = () => {
  if (unwatched || !document.querySelector("a[href], button, input, select, textarea")) return;
  unwatched = true;
  report({ kind: "unseen", what: "moves", url: location.href });
};

// Resolves when the page is quiet. Timers due after `horizon` ms are not waited for, and nothing is after `limit` ms.
let loadGivenUp = false;
const settle = async (horizon, limit) => {
  const start = now();
  const loading = () => document.readyState !== "complete" && !loadGivenUp;
  const busy = () => loading() || now() - navigating < 1000 || [...pending].some((work) => work.due < start + horizon);
  // The first probe also fails in a window that a page is just opening.
  if (scriptless) probe.dispatchEvent(new Event("probe"));
  changed ||= scriptless;
  if (scriptless) noteUnwatched();
  if (scriptless && loading()) {
    loadGivenUp = true;
    return "cannot wait";
  }
  for (let round = 0; round < 20 && !scriptless; round++) {
    await nextTask();
    if (!busy()) break;
    while (busy() && now() - start < limit) await woken();
    if (busy()) {
      for (const work of pending) polls.add(work.key);
      pending.clear();
      loadGivenUp = true;
    }
    // A framework renders what it has fetched in the tasks that follow, and may then fetch more.
    for (let seen = -1, turns = 0; seen !== mutations && turns < 5; turns++) {
      seen = mutations;
      await nextTask();
      await nextTask();
    }
  }
  see();
};
