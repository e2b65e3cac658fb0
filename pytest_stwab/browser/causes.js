// Part of recorder.js: follows a move through timers and responses to what the page sends because of it.
// A cause is { at, exact }. Only a click's own chain of timers is exact: a debounce also saves what came after it.
const REACTION = 1000;
let lastGesture = 0;
let lastClick = 0;

// The work that is running, until the next task, so that the promises it resolves belong to it too.
let task = null;
let enteredIn = null;
const turns = new MessageChannel();
let entries = 0;
turns.port1.onmessage = ({ data }) => data === entries && (task = null);
const enter = (work) => {
  [task, enteredIn] = [work, window.event];
  turns.port2.postMessage(++entries);
};
// A message, or a socket's opening, that was already waiting gets its turn before the work is forgotten.
const running = () => (/^(message|open)$/.test(window.event?.type) && window.event !== enteredIn ? null : task);
const outer = () => {
  try {
    return window === parent ? null : parent.__stwab;
  } catch {
    return null;
  }
};
const stir = (click = false) => {
  task = null;
  lastGesture = now();
  if (click) lastClick = lastGesture;
  // An editor in a frame is run by the page around it.
  outer()?.stir(click);
};
// Frameworks put work off in ways that cannot be followed, so what comes soon after a move is taken for its doing.
const lineage = () => {
  if (running()) return task;
  const recent = now() - lastGesture < REACTION;
  return { cause: recent ? { at: lastGesture, exact: lastClick === lastGesture } : null, direct: recent && !!window.event };
};

// Whether a move is behind what the page sends now. A round of timers that has sent before is a poll.
const isPrompted = () => {
  const { cause, rounds, round, repeated } = lineage();
  if (rounds && rounds.last !== round) Object.assign(rounds, { sent: rounds.sent + 1, last: round });
  return (!!cause && !(repeated && rounds.sent > 1)) || (!rounds && underAgent());
};

// A page at rest that sends with no timer, response or move of its own was told to, perhaps by a move in another tab or frame.
const isHandedOver = () => {
  const loaded = performance.getEntriesByType("navigation")[0]?.loadEventEnd;
  return !running() && !hurrying && now() - lastGesture >= REACTION && !!loaded && performance.now() - loaded >= REACTION;
};

// The last click's timer that ran out after a long time, and has sent nothing.
let expired = null;
const READS = /^(GET|HEAD|OPTIONS)$/i;
// Says why the page sends this. The proxy records what it is.
const sending = (method, url, agent = false) => {
  if (rehearsing) return;
  const { cause, rounds, loops } = lineage();
  const prompted = isPrompted() || agent;
  if (!url || !/^(https?|wss?):$/.test(url.protocol) || (READS.test(method) && !agent)) return;
  const since = now();
  const own = agent || (prompted && !cause);
  const soon = (at) => (since - at < REACTION && !hurrying ? at : 0);
  const latest = own ? since : Math.max(lastGesture, prompted ? cause.at : soon(lastScript));
  // A page that queues its requests sends a timer's write from the end of another request.
  const queued = !prompted && expired && since - expired.at < 3 * REACTION && expired.at > lastGesture && expired.cause;
  if (expired?.cause === cause) expired = null;
  const tell = (exact) => {
    const at = exact ? (queued || cause).at : debounced ? cause.at : latest;
    const why = { prompted, exact, debounced, handed, leaving: left, since, ago: since - at };
    report({ kind: "sending", method: method.toUpperCase(), url: url.href, ...why });
  };
  const exact = !own && prompted && cause.exact;
  const debounced = !own && prompted && !exact && !!rounds && !loops;
  const left = isLeaving();
  const handed = !prompted && !left && isHandedOver();
  if (prompted) lastGesture ||= 1;
  if (hurrying) report({ kind: "sent", url: url.href });
  // A countdown ends with its write. A loop that goes on sends what any later move left for it.
  if (exact && loops) nextTask().then(() => tell(![...timers.values()].some((entry) => entry.rounds === rounds)));
  else tell(exact || !!queued);
  return prompted;
};

// The proxy drops a protocol's own pings, so a report of one would be taken for that of the next message.
const PING = /^\d+(probe)?$|^.{0,60}(\bp[io]ng\b|heartbeat).{0,40}$/i;
wrap(WebSocket.prototype, "send", (call, [data], socket) => {
  const result = call();
  if (socket.readyState !== 1 || (typeof data === "string" && PING.test(data))) return result;
  noteHandedIn(data);
  if (sending("SOCKET", address(socket.url))) {
    report({ kind: "sent", url: socket.url });
    const end = begin({});
    socket.addEventListener("message", end, { once: true });
    later(end, 500);
  }
  return result;
});

// These pass no proxy.
const sentPast = (method, url, data) => {
  noteHandedIn(data);
  const text = typeof data === "string" && data.length < 1e6 ? data : null;
  report({ kind: "bypass", method, url, text, prompted: isPrompted() });
};
wrap(window.RTCDataChannel?.prototype, "send", (call, [data]) => {
  sentPast("WEBRTC", location.href, data);
  return call();
});
const transports = new WeakMap();
if (window.WebTransport) {
  const writers = new WeakMap();
  window.WebTransport = new Proxy(window.WebTransport, {
    construct(original, args, target) {
      const transport = Reflect.construct(original, args, target);
      transports.set(transport, address(args[0]).href).set(transport.datagrams.writable, address(args[0]).href);
      return transport;
    },
  });
  for (const name of ["createBidirectionalStream", "createUnidirectionalStream"]) {
    wrap(WebTransport.prototype, name, (call, args, transport) => {
      sentPast("WEBTRANSPORT", transports.get(transport));
      return call().then((stream) => (transports.set(stream.writable || stream, transports.get(transport)), stream));
    });
  }
  wrap(WritableStream.prototype, "getWriter", (call, args, stream) => {
    const writer = call();
    if (transports.has(stream)) writers.set(writer, transports.get(stream));
    return writer;
  });
  wrap(WritableStreamDefaultWriter.prototype, "write", (call, args, writer) => {
    if (writers.has(writer)) sentPast("WEBTRANSPORT", writers.get(writer));
    return call();
  });
}
