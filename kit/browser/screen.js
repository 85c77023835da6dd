// The text that a player would see: the page's, what is drawn on canvases, and dialogs.
const screen = (() => {
  const ENDINGS = { transitionend: "transitionProperty", animationend: "animationName" };
  const PREFIXED = { transitionend: "webkitTransitionEnd", animationend: "webkitAnimationEnd" };
  let said = [];
  let drawn = new Set();
  let drawnAt = -1;
  let known = new Set();

  const say = (...values) => void said.push(values.map(String).join(" "));
  console.log = console.info = say;
  window.alert = say;
  window.confirm = (question) => (say(question), true);
  window.prompt = (question, suggested) => (say(question), suggested ?? "");
  window.open = window.print = () => null;

  for (const name of ["fillText", "strokeText"]) {
    const draw = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (text, ...rest) {
      if (drawnAt !== clock.now()) [drawn, drawnAt] = [new Set(), clock.now()];
      drawn.add(String(text));
      return draw.call(this, text, ...rest);
    };
  }
  for (const name of Object.keys(ENDINGS)) {
    addEventListener(name, (event) => event.isTrusted && event.stopImmediatePropagation(), true);
  }

  // A real event goes by its prefixed name where only that is listened for. Ours has to be sent twice.
  const awaited = new WeakMap();
  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (name, ...rest) {
    const target = this ?? window;
    if (/(transition|animation)end$/i.test(name)) awaited.set(target, [...(awaited.get(target) ?? []), name]);
    return listen.call(target, name, ...rest);
  };
  function namesFor(name, element) {
    const path = [window];
    for (let node = element; node; node = node.parentNode) path.push(node);
    const isOld = (names = []) => names.includes(PREFIXED[name]) && !names.includes(name);
    return path.some((node) => isOld(awaited.get(node))) ? [name, PREFIXED[name]] : [name];
  }

  return {
    // Those of CSS go by the real clock, so each ends with the step that started it.
    endAnimations() {
      for (const animation of document.getAnimations()) {
        const target = animation.effect?.target;
        if (!target || animation.playState !== "running") continue;
        if (animation.effect.getComputedTiming().endTime === Infinity) {
          animation.pause();
          animation.currentTime = 0;
          continue;
        }
        animation.finish();
        for (const [name, field] of Object.entries(ENDINGS)) {
          if (!animation[field]) continue;
          const details = { propertyName: animation[field], animationName: animation[field] };
          for (const own of namesFor(name, target)) {
            target.dispatchEvent(Object.assign(new Event(own, { bubbles: true }), details));
          }
        }
      }
    },

    // What was said, and the lines that were not on screen the last time.
    newLines() {
      const lines = [...(document.body?.innerText ?? "").split("\n"), ...drawn].map((line) => line.trim());
      const [before, spoken] = [known, said];
      [known, said] = [new Set(lines), []];
      return [...spoken, ...[...known].filter((line) => line && !before.has(line))];
    },
  };
})();
