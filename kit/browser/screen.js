// The text that a player would see: the page's, what is drawn on canvases, and dialogs.
const screen = (() => {
  const ENDINGS = { transitionend: "transitionProperty", animationend: "animationName" };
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
          target.dispatchEvent(Object.assign(new Event(name, { bubbles: true }), details));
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
