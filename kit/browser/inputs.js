// Presses keys and clicks, and finds what there is to click.
const inputs = (() => {
  const GRID = 4; // Places to click on a canvas, across and down.
  const POINTING = /^(click|(mouse|pointer)(down|up))$/;
  const CONTROLS = "button, summary, a[href], [onclick], [onmousedown], [role=button], " +
    "input:is([type=button], [type=submit], [type=checkbox], [type=radio])";
  const NUMBERS = { Backspace: 8, Tab: 9, Enter: 13, ShiftLeft: 16, ControlLeft: 17, Escape: 27, Space: 32,
    ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40 };

  const listening = new WeakSet();
  let pageListens = false;
  let held = [];

  const listen = EventTarget.prototype.addEventListener;
  EventTarget.prototype.addEventListener = function (name, ...rest) {
    if (POINTING.test(name)) {
      if (this instanceof Element && this !== document.body) listening.add(this);
      else pageListens = true;
    }
    return listen.call(this, name, ...rest);
  };

  function sendKey(type, code) {
    const short = code.replace(/^(Key|Digit)|(?<=Shift|Control)Left$/, "");
    const key = code === "Space" ? " " : short.length === 1 ? short.toLowerCase() : short;
    if (type === "keypress" && key.length > 1 && key !== "Enter") return;
    const typed = type === "keypress" && key.length === 1;
    const number = typed ? key.charCodeAt(0) : NUMBERS[code] ?? short.charCodeAt(0);
    const event = new KeyboardEvent(type, { key, code, bubbles: true, cancelable: true, view: window });
    for (const name of ["keyCode", "which"]) Object.defineProperty(event, name, { value: number });
    const focused = document.activeElement !== document.body && document.activeElement;
    (focused || document.querySelector("canvas") || document.body).dispatchEvent(event);
  }

  function sendPointer({ element, x = 0.5, y = 0.5 }, types) {
    const box = element.getBoundingClientRect();
    const place = { clientX: box.left + x * box.width, clientY: box.top + y * box.height };
    for (const type of types) {
      const Kind = type.startsWith("pointer") ? PointerEvent : MouseEvent;
      const buttons = Number(type.endsWith("down"));
      const details = { ...place, buttons, bubbles: true, cancelable: true, view: window };
      element.dispatchEvent(new Kind(type, { ...details, pointerType: "mouse", isPrimary: true }));
    }
  }

  const takesClicks = (element) => listening.has(element) || element.onclick || element.onmousedown;

  // A listener on a container leaves it to the cursor to show what is meant.
  function isControl(element) {
    if (element.matches(CONTROLS) || takesClicks(element)) return true;
    const points = (each) => each && getComputedStyle(each).cursor === "pointer";
    return points(element) && !points(element.parentElement);
  }

  function isWithinReach(element) {
    if (element.disabled || (element.href && element.origin !== location.origin && element.protocol !== "javascript:")) {
      return false;
    }
    const box = element.getBoundingClientRect();
    if (!box.width || !box.height) return false;
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    const top = document.elementFromPoint(x, y);
    if (top) return element.contains(top);
    // It is outside the window. Scrolling would show it, unless something cuts it off.
    for (let outer = element.parentElement; outer !== document.body; outer = outer.parentElement) {
      const { left, right, top, bottom } = outer.getBoundingClientRect();
      const isOutside = x < left || x > right || y < top || y > bottom;
      if (isOutside && /hidden|clip/.test(getComputedStyle(outer).overflow)) return false;
    }
    return x + scrollX >= 0 && y + scrollY >= 0;
  }

  function labelOf(element) {
    const text = element.innerText?.trim().split("\n")[0] || element.value;
    const name = element.getAttribute("aria-label") || element.title || element.id;
    return String(text || name || element.classList[0] || element.localName).slice(0, 60);
  }

  return {
    // A key that was already down is let go and pressed again, so each step is a new press.
    hold(codes) {
      for (const code of held) sendKey("keyup", code);
      held = codes;
      for (const code of held) for (const type of ["keydown", "keypress"]) sendKey(type, code);
    },
    press: (place) => sendPointer(place, ["pointermove", "mousemove", "pointerdown", "mousedown"]),
    release: (place) => sendPointer(place, ["pointerup", "mouseup", "click"]),

    // By action. A price or a count in a label is left out, unless it tells two controls apart.
    places() {
      const places = new Map();
      const add = (label, place) => {
        let action = `click ${label}`;
        for (let number = 2; places.has(action); ++number) action = `click ${label} (${number})`;
        places.set(action, place);
      };
      const shown = [...(document.body?.querySelectorAll("*") ?? [])].filter((each) => each.checkVisibility());
      const controls = shown.filter((each) => each.localName !== "canvas" && isControl(each) && isWithinReach(each));
      const labels = controls.map(labelOf);
      const plain = labels.map((label) => label.replace(/\d+/g, "#"));
      controls.forEach((element, at) => {
        add(plain.indexOf(plain[at]) === plain.lastIndexOf(plain[at]) ? plain[at] : labels[at], { element });
      });
      const listens = pageListens || takesClicks(window) || takesClicks(document);
      const element = shown.findLast((each) => each.localName === "canvas" && (listens || takesClicks(each)));
      for (let at = 0; element && at < GRID * GRID; ++at) {
        const [x, y] = [at % GRID, Math.floor(at / GRID)].map((index) => (index + 0.5) / GRID);
        add(`${Math.round(100 * x)}%,${Math.round(100 * y)}%`, { element, x, y });
      }
      return places;
    },
  };
})();
