// Plays one page for playprobe. The driver puts the kit's files in one scope, before the page's own
// scripts, with `settings`, `adapterSource` and what is `carried` over from the page before.
const PROTOCOL = 1;
const DEFAULT_FRAMES = 10;
// A page that animates nothing may be waiting for a timer, as idle games do. That costs little.
const LONG_WAIT = { action: "wait 10 s", frames: 600 };

const ran = (window.__ran = new Uint8Array(settings.calls.length));
let adapter = {};
let mistake, crash, goesTo;
let hasLeft = false;
let places = new Map();
let sent = new Map();

const complain = (text) => void (mistake ??= `In the adapter playprobe_adapter.js, ${text}`);

function ask(member, ...values) {
  try {
    return adapter[member]?.(...values);
  } catch (error) {
    complain(`\`${member}\` failed: ${error}. It has to work in every state.`);
  }
}

// The place is that of the innermost function of the game's own, and not of a minified library.
function noteCrash(error, event = {}) {
  const stack = String(error?.stack ?? "").replaceAll(`${location.origin}/`, "");
  const frames = [...stack.matchAll(/^\s+at (?:(?:async |new )?(\S+).*? \()?([^\s(<]+?)(?:\?\S*)?:(\d+):(\d+)\)?$/gm)];
  const frame = frames.find((each) => Number(each[4]) < 1000) ?? frames[0];
  const file = frame?.[2] ?? event.filename?.replace(`${location.origin}/`, "");
  crash ??= {
    message: String(error ?? event.message),
    function: frame?.[1]?.replace(/^(Object|Window)\./, ""),
    file: file ? settings.place + decodeURI(file) : undefined,
    line: Number(frame?.[3] ?? event.lineno ?? 0),
    detail: stack.replace(/:(\d+):\d+/g, ":$1"),
  };
}
addEventListener("error", (event) => noteCrash(event.error, event));
addEventListener("unhandledrejection", ({ reason }) => {
  // playprobe blocks every request to another host, which is no fault of the game's.
  if (reason?.message !== "Failed to fetch") noteCrash(reason);
});

// The driver has to load another page, or it would lose hold in the middle of a step.
navigation.addEventListener("navigate", (event) => {
  if (event.destination.sameDocument || !event.cancelable) return;
  event.preventDefault();
  if (new URL(event.destination.url).origin === location.origin) goesTo = event.destination.url;
  else hasLeft = true;
});

async function settle() {
  await loading.settle();
  return !(crash || goesTo || hasLeft);
}

function changesTo(now) {
  const changes = [...now].filter(([name, value]) => sent.get(name) !== value);
  for (const name of sent.keys()) if (!now.has(name)) changes.push([name, 0]);
  return changes;
}

function state(isFirst) {
  const given = adapter.facts && ask("facts");
  if (adapter.facts && Object(given) !== given) complain(`\`facts\` returned ${given}. Return an object.`);
  const now = adapter.facts ? facts.flattened(given ?? {}) : facts.reflected();
  if (hasLeft) now.set("done", true);
  places = adapter.buttons === false ? new Map() : inputs.places();
  const found = [...Object.keys(adapter.actions), ...places.keys(), ...(clock.isWaiting() ? [LONG_WAIT.action] : [])];
  const outcome = {
    [isFirst ? "facts" : "changes"]: Object.fromEntries(isFirst ? now : changesTo(now)),
    text: screen.newLines().join("\n").toWellFormed(),
    legal: (ask("legal_actions") ?? found).map((action) => action.toWellFormed()),
    broken: Object.entries(ask("invariants") ?? {}).flatMap(([name, holds]) => (holds ? [] : [name])),
  };
  sent = now;
  return outcome;
}

async function answer(request, isFirst) {
  screen.endAnimations();
  await settle();
  if (goesTo && !crash && !isFirst) {
    return JSON.stringify({ goes_to: goesTo, carried: { seed: carried.seed, now: clock.now() } });
  }
  const calls = [];
  for (let at = request.traces === false ? -1 : ran.indexOf(1); at >= 0; at = ran.indexOf(1, at + 1)) {
    calls.push(settings.calls[at]);
  }
  const outcome = crash ? { crash } : state(isFirst);
  ran.fill(0);
  return `{"calls":[${calls}],${JSON.stringify(mistake ? { error: mistake } : outcome).slice(1)}`;
}

function openAdapter() {
  const given = {};
  try {
    new Function("playprobe", adapterSource)(given);
  } catch (error) {
    complain(`this failed: ${error}`);
  }
  adapter = { actions: settings.actions, frames: DEFAULT_FRAMES, ...given.adapter };
  if (adapterSource && !given.adapter) complain("nothing is assigned to `playprobe.adapter`.");
  if (Array.isArray(adapter.actions)) adapter.actions = Object.fromEntries(adapter.actions.map((key) => [key, key]));
  if (!(adapter.frames >= 1) || !Object.keys(adapter.actions ?? {}).length) {
    complain("there has to be an action, and it has to be held for 1 frame or more.");
  }
}

const hooks = {
  loaded: facts.loaded,
  scope: facts.scope,

  greeting() {
    const actions = Object.keys(adapter.actions ?? {});
    return JSON.stringify({ playprobe: PROTOCOL, actions, tasks: adapter.tasks, free_text: true, error: mistake });
  },

  // The page has loaded.
  async begin(request) {
    await settle();
    await clock.play(1, settle);
    if (request.do === "reset" && !crash) ask("reset", request.seed);
    return answer(request, true);
  },

  async step(request) {
    const [action] = request.actions;
    const isListed = Object.hasOwn(adapter.actions, action);
    const place = !isListed && places.get(action);
    inputs.hold(isListed ? [adapter.actions[action]].flat() : []);
    ask("step", action);
    if (place) inputs.press(place);
    // A game on a canvas may ask whether the button is down, so it stays down for a frame.
    const first = Number(place?.element?.localName === "canvas");
    if (await settle()) await clock.play(first, settle);
    if (place) inputs.release(place);
    const frames = action === LONG_WAIT.action ? LONG_WAIT.frames : adapter.frames;
    if (await settle()) await clock.play(frames - first, settle);
    return answer(request, false);
  },

  // What the page saves as it closes must not reach the next episode.
  leave() {
    localStorage.clear();
    sessionStorage.clear();
    Storage.prototype.setItem = () => {};
    for (const name of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
      addEventListener(name, (event) => event.stopImmediatePropagation(), true);
    }
  },
};
Object.defineProperty(window, "__playprobe", { value: hooks });
openAdapter();
facts.loaded(false);
