// Part of recorder.js: the page's timers. Short ones are waited for, and hurrying.js runs the others at the end.
// No session lasts longer than a day, and libraries write "never" as a longer timer.
const LONGEST_PUT_OFF = 86_400_000;
const timers = new Map();
const uncaused = new Set();
const watchdogs = new Set();
let skew = 0;
let hurrying = false;
let drawing = false;
const pageNow = () => now() + skew;
// Libraries keep a reference to it from when they load.
Date.now = pageNow;

const timer = (interval) => (call, args) => {
  const [code, wanted, ...given] = args;
  const callback = typeof code === "string" ? () => (0, pageEval)(code) : code;
  const delay = Math.max(+wanted || 0, 0);
  if (typeof callback !== "function" || delay > LONGEST_PUT_OFF) return call();
  const source = (callback === code ? Function.prototype.toString.call(code) : code).slice(0, 200);
  const { cause, direct, repeated, chain = new Map() } = lineage();
  if (!cause && delay > config.uncausedWrites) uncaused.add(source);
  if (task?.scripted && delay > config.horizon) lastGesture ||= 1;
  const end = delay > config.horizon ? () => {} : begin(`${delay} ${source}`, now() + delay);
  // What any message on a socket sets is its watchdog, which would hang up if time passed without the next message.
  const heard = window.event?.target instanceof WebSocket || window.event?.target instanceof EventSource;
  if (heard && !cause) watchdogs.add(source);
  const watchdog = heard && watchdogs.has(source);
  // A chain of timers that comes back to the same function, after about as long, goes round.
  const key = `${Math.round(Math.log2(delay + 1))} ${source}`;
  if (!chain.has(key)) chain.set(key, { ran: 0, hurried: 0, rehearsed: 0, sent: 0 });
  const rounds = chain.get(key);
  const entry = { delay, due: pageNow() + delay, interval, source, cause, direct, rounds, watchdog, end };
  entry.repeated = repeated || (delay >= 250 && rounds.ran > 0);
  entry.run = () => {
    if (interval) entry.due = pageNow() + delay;
    else timers.delete(id);
    if (cause?.exact && delay > config.horizon && !interval && !entry.repeated) expired = { cause, at: now() };
    enter({ cause, chain, rounds, round: ++rounds.ran, repeated: entry.repeated, loops: interval || entry.repeated });
    entry.repeated ||= interval;
    try {
      return callback.apply(window, given);
    } finally {
      end();
    }
  };
  args[0] = entry.run;
  const id = call();
  timers.set(id, entry);
  return id;
};
const cancel = window.clearTimeout.bind(window);
// RxJS debounces with an interval, so its first tick is waited for like a timeout.
wrap(window, "setTimeout", timer(false));
wrap(window, "setInterval", timer(true));
const ourTimeout = window.setTimeout.bind(window);
wrap(window.Scheduler?.prototype, "postTask", (call, args) => {
  const { delay, signal, priority } = args[1] ?? {};
  if (!(delay > config.horizon)) return call();
  args[1] = { signal, priority };
  return new Promise((resolve) => {
    const run = () => {
      const [job, work] = [args[0], lineage()];
      args[0] = () => (enter(work), job());
      resolve(call());
    };
    const id = ourTimeout(run, delay);
    signal?.addEventListener("abort", () => timers.has(id) && (window.clearTimeout(id), run()));
  });
});
for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(window, name, (call, [id]) => {
    timers.get(+id)?.end();
    timers.delete(+id);
    return call();
  });
}

// A busy machine may have no idle time before the episode ends.
const idleJobs = new Map();
wrap(window, "requestIdleCallback", (call, args) => {
  const [job, work] = [args[0], lineage()];
  if (!work.cause || typeof job !== "function") return call();
  args[0] = (deadline) => (idleJobs.delete(id), enter(work), job(deadline));
  const id = call();
  idleJobs.set(id, args[0]);
  return id;
});
wrap(window, "cancelIdleCallback", (call, [id]) => (idleJobs.delete(id), call()));
