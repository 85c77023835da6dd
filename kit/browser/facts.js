// Finds facts in the game's globals and closures, in its storage, and in the page's named elements.
const facts = (() => {
  // As in the kit's other engines. docs/how-to/projects.md gives them.
  const [MAX_DEPTH, MAX_ENTRIES, MAX_FACTS, MAX_TEXT] = [6, 200, 5000, 200];
  // These would end an episode, or count as its reward.
  const SPECIAL = ["done", "truncated", "reward"];

  const notTheGames = new Set();
  const theGames = new Set();
  const readers = new Map(); // By name.
  const owners = new Map(); // The first object of each class that was bound to a function.

  const bind = Function.prototype.bind;
  Function.prototype.bind = function (owner, ...values) {
    const name = Object.prototype.toString.call(owner) === "[object Object]" && owner.constructor?.name;
    if (name && name !== "Object" && !owners.has(name)) owners.set(name, owner);
    return bind.call(this, owner, ...values);
  };

  const attempt = (read) => {
    try {
      return read();
    } catch {
      return undefined;
    }
  };
  const asNumber = (text) => (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text);

  function* roots() {
    for (const name of Object.keys(window).sort()) {
      if (!notTheGames.has(name)) yield [SPECIAL.includes(name) ? `window.${name}` : name, window[name]];
    }
    for (const name of [...readers.keys()].sort()) {
      const value = attempt(readers.get(name));
      // A script's `var` is on `window` too.
      const global = name.slice(name.lastIndexOf(".") + 1);
      if (!(Object.hasOwn(window, global) && Object.is(window[global], value))) yield [name, value];
    }
    yield* owners;
    for (const key of Object.keys(localStorage).sort()) {
      yield [`storage.${key}`, attempt(() => JSON.parse(localStorage[key])) ?? localStorage[key]];
    }
    for (const element of document.querySelectorAll("body [id]:not(script, style)")) {
      if (element.childElementCount === 0) yield [`page.${element.id}`, asNumber(element.textContent.trim())];
    }
  }

  // Not what has a getter, which might fail or change the game if it were run.
  function entriesOf(value) {
    if (Array.isArray(value) || value instanceof Set || ArrayBuffer.isView(value)) {
      const first = value instanceof Set ? [...value] : value;
      return [["count", value.length ?? value.size], ...Array.prototype.slice.call(first, 0, MAX_ENTRIES).entries()];
    }
    if (value instanceof Map) return [...value].filter(([key]) => Object(key) !== key).slice(0, MAX_ENTRIES);
    // The browser's own objects have a tag, and jQuery's are lists of elements.
    if (value[Symbol.toStringTag] || value.jquery) return [];
    const keys = Object.keys(value).sort().slice(0, MAX_ENTRIES);
    return keys.map((key) => [key, Object.getOwnPropertyDescriptor(value, key).value]);
  }

  // Breadth first, so that an object which is held twice has its shorter name.
  function walk(named) {
    const found = new Map();
    const seen = new Set([...notTheGames].map((name) => Object.getOwnPropertyDescriptor(window, name)?.value));
    const waiting = [];
    const add = (name, value, depth) => {
      const type = typeof value;
      if (type === "boolean") found.set(name, value);
      else if (type === "number") found.set(name, Number.isFinite(value) ? value : String(value));
      else if (type === "string") found.set(name, value.slice(0, MAX_TEXT).toWellFormed() || 0);
      else if (Object(value) === value && depth < MAX_DEPTH && !seen.has(value)) {
        seen.add(value);
        waiting.push([name, value, depth + 1]);
      }
    };
    for (const [name, value] of named) add(name, value, 0);
    for (const [name, value, depth] of waiting) {
      if (found.size >= MAX_FACTS) break;
      for (const [key, entry] of attempt(() => entriesOf(value)) ?? []) add(`${name}.${String(key)}`, entry, depth);
    }
    return found;
  }

  return {
    // A script has run. Globals that a minified one made are taken for a library's.
    loaded(isTheGames) {
      for (const name of Object.keys(window)) {
        if (!notTheGames.has(name) && !theGames.has(name)) (isTheGames ? theGames : notTheGames).add(name);
      }
    },
    scope(file, own) {
      for (const name in own) readers.set(`${file}.${name}`, own[name]);
    },
    reflected: () => walk(roots()),
    flattened: (given) => walk(Object.entries(given)),
  };
})();
