// Part of recorder.js: the page's timers. Short ones are waited for. At the end of an episode the others are run
// early, with the page's clock put forward, so that an autosave or an undo window ends and a toast costs nothing.
const LONGEST_PUT_OFF = 300_000;
const timers = new Map();
const uncaused = new Set();
const watchdogs = new Set();
let skew = 0;
let hurrying = false;
let drawing = false;
let closing = false;
const pageNow = () => now() + skew;
// Libraries keep a reference to it from when they load.
Date.now = pageNow;

const timer = (interval) => (call, args) => {
  const [callback, wanted, ...given] = args;
  const delay = Math.max(+wanted || 0, 0);
  if (typeof callback !== "function" || delay > Math.max(LONGEST_PUT_OFF, config.lateWrites)) return call();
  const source = Function.prototype.toString.call(callback).slice(0, 200);
  const { cause, direct, repeated, chain = new Map() } = lineage();
  if (!cause && delay > config.lateWrites) uncaused.add(source);
  if (task?.scripted && delay > config.horizon) lastGesture ||= 1;
  const end = delay > config.horizon ? () => {} : begin(`${delay} ${source}`, now() + delay);
  // What any message on a socket sets is its watchdog, which would hang up if time passed without the next message.
  const heard = window.event?.target instanceof WebSocket || window.event?.target instanceof EventSource;
  if (heard && !cause) watchdogs.add(source);
  const watchdog = heard && watchdogs.has(source);
  // A chain of timers that comes back to the same function, after about as long, goes round.
  const key = `${Math.round(Math.log2(delay + 1))} ${source}`;
  if (!chain.has(key)) chain.set(key, { ran: 0, hurried: 0, sent: 0 });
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
for (const name of ["clearTimeout", "clearInterval"]) {
  wrap(window, name, (call, [id]) => {
    timers.get(+id)?.end();
    timers.delete(+id);
    return call();
  });
}

const putClockForward = () => {
  wrap(Performance.prototype, "now", (call) => call() + skew);
  wrap(window, "requestAnimationFrame", (call, args) => {
    const [callback] = args;
    drawing = true;
    args[0] = (time) => callback(time + skew);
    return call();
  });
  window.Date = new Proxy(window.Date, {
    construct: (original, args, target) => Reflect.construct(original, args.length ? args : [pageNow()], target),
  });
};
const requestsEnded = async (deadline) => {
  const busy = () => writing.size || [...pending].some((work) => !work.due);
  await nextTask();
  await nextTask();
  for (const end = Math.min(deadline, now() + 4000); busy() && now() < end; await nextTask()) await woken();
  writing.clear();
  for (const work of pending) if (!work.due) pending.delete(work);
};
const onFrame = window.requestAnimationFrame.bind(window);
const nextFrame = () => new Promise((resolve) => (onFrame(resolve), later(resolve, 50)));
// Some undo toasts end with their progress bar.
const finishAnimations = async () => {
  const short = (animation) => animation.effect?.getComputedTiming().endTime <= config.lateWrites;
  const running = document.getAnimations().filter((animation) => animation.playState === "running" && short(animation));
  const long = running.filter((animation) => animation.effect.getComputedTiming().endTime > config.horizon);
  for (const animation of long) animation.finish();
  await nextFrame();
};

// A worker's timers are out of reach, so one that a move gave work and that has not answered gets some real time.
const WORKER_TIME = 8000;
const working = new Map();
wrap(window.Worker?.prototype, "postMessage", (call, args, worker) => {
  if (!lineage().direct || hurrying) return call();
  working.set(worker, now() + Math.min(WORKER_TIME, config.lateWrites));
  worker.addEventListener("message", () => working.delete(worker), { once: true });
  report({ kind: "sending", method: "WORKER", url: location.href, prompted: false, exact: false, leaving: false, ago: 0 });
  return call();
});
wrap(window.Worker?.prototype, "terminate", (call, args, worker) => (working.delete(worker), call()));
const workersDone = async () => {
  while ([...working.values()].some((end) => now() < end)) await woken();
};
// A framework that sends one write at a time starts the next only when it has rendered the last one's response.
const QUEUE_PAUSE = 400;
const queuesDrained = async () => {
  const deadline = now() + 4000;
  while (now() < deadline && (writing.size || now() - lastWriteEnded < QUEUE_PAUSE)) await woken();
};
// Some pages keep their changes until their tab is hidden or closed.
const announceClosing = () => {
  closing = true;
  const hidden = { visibilityState: { value: "hidden", configurable: true }, hidden: { value: true, configurable: true } };
  window.dispatchEvent(new window.Event("beforeunload", { cancelable: true }));
  Object.defineProperties(document, hidden);
  document.dispatchEvent(new window.Event("visibilitychange", { bubbles: true }));
  window.dispatchEvent(new window.PageTransitionEvent("pagehide"));
  for (const name in hidden) delete document[name];
};

const hurry = async (limit) => {
  if (!lastGesture || scriptless || hurrying) return;
  await workersDone();
  hurrying = true;
  putClockForward();
  const deadline = now() + limit;
  const end = pageNow() + config.lateWrites;
  // Three rounds show that a poll is one, also where they take longer than the site's limit.
  const isWanted = ({ watchdog, cause, rounds, interval, repeated, delay, due }) =>
    !watchdog &&
    (due <= end || (repeated && rounds.sent > 0 && delay <= config.lateWrites)) &&
    (cause || interval || repeated || delay <= config.uncausedWrites) &&
    rounds.hurried < (cause ? 300 : 60) &&
    !(repeated && rounds.sent >= 3 && rounds.hurried > 0);
  await finishAnimations();
  await requestsEnded(deadline);
  while (now() < deadline) {
    let id, next;
    for (const [key, entry] of timers) if (isWanted(entry) && !(next?.due <= entry.due)) [id, next] = [key, entry];
    if (!next) break;
    skew += Math.max(next.due - pageNow(), 0);
    next.rounds.hurried++;
    if (!next.interval) cancel(id);
    try {
      next.run();
    } catch {}
    await requestsEnded(deadline);
  }
  if (drawing) {
    skew += Math.max(end - pageNow(), 0);
    await nextFrame();
    await requestsEnded(deadline);
  }
  // A timer that the page also sets by itself, such as the one that logs an idle user out, holds back no write.
  const heldBack = (entry) =>
    entry.cause && !entry.repeated && !entry.interval && (isWanted(entry) || (entry.direct && !uncaused.has(entry.source)));
  const left = [...timers.values()].filter((entry) => heldBack(entry) && entry.delay < LONGEST_PUT_OFF);
  const seconds = Math.max(0, ...left.map((entry) => entry.delay / 1000));
  if (seconds * 1000 > config.lateWrites) report({ kind: "unseen", what: "timer", url: location.href, seconds });
  else if (now() >= deadline && left.some(isWanted)) report({ kind: "gap", reason: "A page was too busy to finish what it had put off." });
  announceClosing();
  await requestsEnded(deadline);
  await queuesDrained();
};
