// Virtual time: timers, animation frames and dates. It passes only when playprobe plays a frame.
const FRAME_MS = 1000 / 60;
const START_OF_2020 = 1577836800000;
// A game that reads the clock this often in one frame is waiting for it to move.
const READS_OF_A_BUSY_WAIT = 5000;

const clock = (() => {
  const RealDate = Date;
  const timers = new Map(); // By id. Each has when it is `due`, what to `run`, and its `period`.
  let frameRequests = new Map();
  let now = carried.now ?? 0;
  let lastId = 0;
  let reads = 0;
  const read = () => (++reads > READS_OF_A_BUSY_WAIT ? ++now : now);

  const addTimer = (repeats) => (code, delay, ...values) => {
    const run = typeof code === "function" ? () => code(...values) : () => (0, eval)(code);
    // A timer that sets itself again at once would otherwise keep a frame from ending.
    const wait = Math.max(Number(delay) || 0, 1);
    timers.set(++lastId, { due: now + wait, run, period: repeats && Math.max(wait, 4) });
    return lastId;
  };
  window.setTimeout = addTimer(false);
  window.setInterval = addTimer(true);
  window.clearTimeout = window.clearInterval = window.cancelIdleCallback = (id) => void timers.delete(id);
  window.requestIdleCallback = (run) => setTimeout(run, 1, { timeRemaining: () => 0, didTimeout: true });
  window.requestAnimationFrame = window.webkitRequestAnimationFrame = (run) => {
    frameRequests.set(++lastId, run);
    return lastId;
  };
  window.cancelAnimationFrame = window.webkitCancelAnimationFrame = (id) => void frameRequests.delete(id);

  // Games seed their generators with the time, so it has to differ with the seed.
  const date = () => START_OF_2020 + 1000 * carried.seed + Math.floor(read());
  window.Date = new Proxy(RealDate, {
    construct: (type, values, target) => Reflect.construct(type, values.length ? values : [date()], target),
    apply: () => String(new RealDate(date())),
  });
  RealDate.now = date;
  performance.now = read;
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
  Object.defineProperty(BaseAudioContext.prototype, "currentTime", { get: () => now / 1000 });

  const guarded = (run, ...values) => {
    try {
      run(...values);
    } catch (error) {
      reportError(error);
    }
  };

  const firstDue = (end) => {
    let first;
    for (const entry of timers) {
      if (entry[1].due <= end && (!first || entry[1].due < first[1].due)) first = entry;
    }
    return first;
  };

  return {
    now: () => now,
    // Nothing is animated, but something is being waited for.
    isWaiting: () => frameRequests.size === 0 && timers.size > 0,

    // `settle` is awaited after each timer and frame that ran code. If it gives false, play stops.
    async play(frames, settle) {
      for (let frame = 0; frame < frames; ++frame) {
        const end = now + FRAME_MS;
        reads = 0;
        for (let first; (first = firstDue(end)); ) {
          const [id, timer] = first;
          now = Math.max(now, timer.due);
          if (timer.period) timer.due += timer.period;
          else timers.delete(id);
          guarded(timer.run);
          if (!(await settle())) return;
        }
        now = Math.max(now, end);
        if (frameRequests.size === 0) continue;
        const requests = frameRequests;
        frameRequests = new Map();
        for (const run of requests.values()) guarded(run, now);
        if (!(await settle())) return;
      }
    },
  };
})();
