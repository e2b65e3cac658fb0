// Part of recorder.js: once the checks have been read, finds out what the page would still send, and sends none of it.
// These wrappers lie under all others, so that they also hold for a library that has kept its own reference.
let rehearsing = null;
const hold = (method, url, content, isText = false) => {
  const { held, entry } = rehearsing;
  // A timer that the page also sets by itself, such as the one that logs an idle user out, is not a move's.
  const polls = entry?.rounds.held || entry?.rounds.sent;
  const prompted = !!entry?.cause && !uncaused.has(entry.source) && !polls;
  const seconds = entry ? Math.max(entry.delay, pageNow() - hurriedFrom) / 1000 : 0;
  if (entry) entry.rounds.held = true;
  if (held.length >= 100 || !address(url)) return;
  const read = async () => ({ headers: [...content.headers], isText, bytes: new Uint8Array(await content.arrayBuffer()).join() });
  const sent = { method: method.toUpperCase(), url: address(url).href, prompted, seconds };
  held.push(read().then((body) => ({ ...sent, ...body })));
};
const holdBody = (method, url, body) => hold(method, url, new Response(body), typeof body === "string");

// The writes on their way, until the end of their responses.
const flights = new Set();
let landings = 0;
wrap(window, "fetch", (call, [input, options]) => {
  if (rehearsing) {
    const request = new Request(input, options);
    hold(request.method, request.url, request);
    return new Promise(() => {});
  }
  const result = call();
  if (READS.test(options?.method || input?.method || "GET")) return result;
  const flight = { start: now(), awaited: hurrying };
  const land = () => (flights.delete(flight), landings++, wake());
  flights.add(flight);
  result.then((response) => hurrying && response.clone().arrayBuffer()).then(land, land);
  return result;
});
const targets = new WeakMap();
wrap(XMLHttpRequest.prototype, "open", (call, args, xhr) => (targets.set(xhr, args), call()));
wrap(XMLHttpRequest.prototype, "send", (call, [body], xhr) => {
  const [method, url] = targets.get(xhr) ?? [];
  return rehearsing && method ? holdBody(method, url, body) : call();
});
wrap(Navigator.prototype, "sendBeacon", (call, [url, body]) => (rehearsing ? (holdBody("POST", url, body), true) : call()));
wrap(WebSocket.prototype, "send", (call, [data], socket) => (rehearsing ? holdBody("SOCKET", socket.url, data) : call()));
window.navigation?.addEventListener("navigate", (event) => {
  if (!rehearsing || event.destination.sameDocument) return;
  event.preventDefault();
  if (event.formData) holdBody("POST", event.destination.url, event.formData);
});

const rehearsed = async (action) => {
  rehearsing = { held: [] };
  await action();
  return Promise.all(rehearsing.held);
};
const rehearseTimers = (limit) =>
  rehearsed(async () => {
    const deadline = now() + limit;
    const loops = (entry) => entry.repeated || entry.interval;
    // A move's loop may be a countdown. Any other gets a turn now, and one more for what the rest has left it.
    const turns = (entry) => (entry.cause && !entry.rounds.sent && !entry.rounds.held ? 1000 : 1);
    for (const again of [false, true]) {
      const isWanted = (entry) =>
        !entry.watchdog && (again ? loops(entry) && entry.rounds.rehearsed : entry.rounds.rehearsed < turns(entry));
      for (let next; now() < deadline && (next = nextTimer(isWanted)); await nextTask()) {
        next.rounds.rehearsed = again ? 0 : next.rounds.rehearsed + 1;
        rehearsing.entry = next;
        runEarly(next);
        await nextTask();
        // It may keep its change in IndexedDB first.
        if (storing) await stored(deadline);
      }
    }
    const unrun = [...timers.values()].some((entry) => entry.cause && !entry.rounds.rehearsed && !loops(entry));
    if (unrun && now() >= deadline) tooBusy();
  });
const rehearseClosing = async () => {
  see();
  const held = await rehearsed(async () => {
    announceClosing();
    await nextTask();
  });
  return { held, text: lastSeen ? JSON.parse(lastSeen).text : "" };
};

// A local-first page writes to its own database, and sends the change when that is done.
let storing = 0;
let hasStored = false;
wrap(window.IDBDatabase?.prototype, "transaction", (call) => {
  const [transaction, work, end] = [call(), continuing(), lineage().cause ? begin("indexedDB") : () => {}];
  storing++;
  hasStored = true;
  const ended = () => (storing--, work.cause && enter(work), end());
  transaction.addEventListener("complete", ended);
  transaction.addEventListener("abort", ended);
  return transaction;
});
const stored = async (deadline) => {
  while (storing && now() < deadline) await new Promise((resolve) => later(resolve, 5));
};
