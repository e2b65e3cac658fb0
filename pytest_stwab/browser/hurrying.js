// Part of recorder.js: at the end of an episode the page's timers are run early, with its clock put forward, so that
// an autosave or an undo window ends and a toast costs nothing. Then the page is told that its tab is closing.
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
  // A page that queues its writes would pile up its polls, if the next were due before the last response had ended.
  const busy = () => writing.size || [...flights].some((flight) => flight.awaited) || [...pending].some((work) => !work.due);
  for (const [id, job] of [...idleJobs]) {
    window.cancelIdleCallback(id);
    runEarly({ run: () => job({ didTimeout: true, timeRemaining: () => 50 }) });
  }
  await nextTask();
  await nextTask();
  for (const end = Math.min(deadline, now() + 4000); busy() && now() < end; await nextTask()) await woken();
  writing.clear();
  for (const flight of flights) flight.awaited = false;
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

// Returns the timer that is due first, having put the clock forward to it.
const nextTimer = (isWanted) => {
  let id, next;
  for (const [key, entry] of timers) if (isWanted(entry) && !(next?.due <= entry.due)) [id, next] = [key, entry];
  if (!next) return null;
  skew += Math.max(next.due - pageNow(), 0);
  if (!next.interval) cancel(id);
  return next;
};
const runEarly = (entry) => {
  try {
    entry.run();
  } catch {}
};

// A worker does not say why it writes, so the page says when a move gives one a job.
const sharedPorts = new WeakSet();
let sharesWorker = false;
if (window.SharedWorker) {
  window.SharedWorker = new Proxy(window.SharedWorker, {
    construct(original, args, target) {
      const worker = Reflect.construct(original, args, target);
      sharesWorker = !!sharedPorts.add(worker.port);
      return worker;
    },
  });
}
for (const kind of [window.Worker, window.ServiceWorker, MessagePort]) {
  wrap(kind?.prototype, "postMessage", (call, args, target) => {
    if (kind === MessagePort && !sharedPorts.has(target)) return call();
    const { cause, repeated } = lineage();
    const job = { kind: "sending", method: "WORKER", url: location.href, prompted: false };
    if (cause && !repeated) report({ ...job, ago: now() - cause.at });
    return call();
  });
}

// A framework that sends one write at a time starts the next only when it has read and rendered the last one's
// response. Any timer that was run early may have queued one.
const QUEUE_PAUSE = 400;
const LONG_POLL = 5000;
let mayBeQueued = 0;
const queuesDrained = async (deadline) => {
  const [patience, before] = [now() + 4000, landings];
  const owed = () => landings - before < mayBeQueued;
  for (let calm = 0, last = landings; now() < deadline && (owed() || now() < patience); last = landings) {
    const busy = writing.size || [...flights].some(({ start }) => now() - start < LONG_POLL);
    if (!busy && (calm >= QUEUE_PAUSE || !lastWriteEnded)) return;
    const start = now();
    await woken();
    // Time in which the page had no processor is not calm.
    calm = busy || landings !== last ? 0 : calm + Math.min(now() - start, 50);
    if (now() > patience) writing.clear();
  }
  if (owed() && landings > before) tooBusy();
};
const tooBusy = () => report({ kind: "gap", reason: "A page was too busy to finish what it had put off." });

// Some pages keep their changes until their tab is hidden or closed.
let closing = false;
const isLeaving = () => closing || /^(beforeunload|pagehide|unload|visibilitychange)$/.test(window.event?.type);
const announceClosing = () => {
  closing = true;
  const hidden = { visibilityState: { value: "hidden", configurable: true }, hidden: { value: true, configurable: true } };
  window.dispatchEvent(new window.Event("beforeunload", { cancelable: true }));
  Object.defineProperties(document, hidden);
  document.dispatchEvent(new window.Event("visibilitychange", { bubbles: true }));
  window.dispatchEvent(new window.PageTransitionEvent("pagehide"));
  for (const name in hidden) delete document[name];
};

const runTimers = async (deadline) => {
  const end = pageNow() + config.lateWrites;
  // Three rounds show that a poll is one, also where they take longer than the site's limit.
  const isWanted = ({ watchdog, passedOver, cause, rounds, interval, repeated, delay, due }) =>
    !watchdog &&
    !passedOver &&
    (due <= end || (repeated && rounds.sent > 0 && delay <= config.lateWrites)) &&
    (cause || interval || repeated || delay <= config.uncausedWrites) &&
    rounds.hurried < (cause ? Math.max(300, config.lateWrites / 200) : 60) &&
    !(repeated && rounds.sent >= 3 && rounds.hurried > 0);
  await finishAnimations();
  await requestsEnded(deadline);
  for (let next; now() < deadline && (next = nextTimer(isWanted)); await requestsEnded(deadline)) {
    next.rounds.hurried++;
    mayBeQueued++;
    runEarly(next);
  }
  if (drawing) {
    skew += Math.max(end - pageNow(), 0);
    await nextFrame();
    await requestsEnded(deadline);
  }
  for (const [id, entry] of timers) {
    const loops = entry.repeated || entry.interval;
    if (entry.cause && !loops && isWanted(entry) && now() >= deadline) tooBusy();
    // A poll that went on would keep the page's queue from ever being empty.
    if (loops && entry.delay >= 250) cancel(id);
    entry.passedOver = true;
  }
};

const hasStorage = () => {
  try {
    return hasStored || localStorage.length > 0;
  } catch {
    return false;
  }
};

let hurriedFrom = 0;
// With `workers`, the page is left open for what they still have to tell it, and this is called again without.
// Work may have been `handed` to it by another frame, or left in its storage by a page in which the agent had `moved`.
const hurry = async (limit, { workers, handed, moved }) => {
  if (timers.size && (handed || (moved && hasStorage()))) lastGesture ||= 1;
  if (!lastGesture) return "untouched";
  if (scriptless || closing) return null;
  const first = !hurrying;
  hurrying = true;
  hurriedFrom ||= pageNow();
  if (first) putClockForward();
  await runTimers(now() + limit);
  if (first && (workers || sharesWorker)) return "workers";
  const deadline = now() + limit;
  announceClosing();
  await requestsEnded(deadline);
  await queuesDrained(deadline);
  return timers.size ? "timers" : null;
};
