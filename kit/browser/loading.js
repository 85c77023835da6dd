// Holds virtual time still while files load, so that each arrives in the same frame of every play.
const loading = (() => {
  // A load that never ends, such as a lazy picture's, is given up on after this much real time.
  const PATIENCE_MS = 2000;
  const postTask = scheduler.postTask.bind(scheduler);
  const listen = EventTarget.prototype.addEventListener;
  let pending = 0;

  const track = (promise) => {
    ++pending;
    const patience = new Promise((resolve) => listen.call(AbortSignal.timeout(PATIENCE_MS), "abort", resolve));
    const end = () => --pending;
    Promise.race([promise, patience]).then(end, end);
    return promise;
  };
  const until = (target, ...events) =>
    track(new Promise((resolve) => events.forEach((name) => listen.call(target, name, resolve, { once: true }))));

  const trackResults = (owner, ...names) => {
    for (const name of names) {
      const real = owner[name];
      owner[name] = function (...values) {
        return track(real.apply(this, values));
      };
    }
  };
  trackResults(window, "fetch", "createImageBitmap");
  trackResults(Response.prototype, "json", "text", "blob", "arrayBuffer");
  trackResults(HTMLImageElement.prototype, "decode");
  trackResults(FontFace.prototype, "load");

  const send = XMLHttpRequest.prototype.send;
  XMLHttpRequest.prototype.send = function (...values) {
    until(this, "loadend");
    return send.apply(this, values);
  };

  const trackSource = (type, isLoading, ...events) => {
    const source = Object.getOwnPropertyDescriptor(type.prototype, "src");
    Object.defineProperty(type.prototype, "src", {
      ...source,
      set(address) {
        source.set.call(this, address);
        if (address) queueMicrotask(() => isLoading(this) && until(this, "error", ...events));
      },
    });
  };
  trackSource(HTMLImageElement, (image) => image.loading !== "lazy", "load");
  trackSource(HTMLScriptElement, (script) => script.isConnected, "load");
  trackSource(HTMLMediaElement, (media) => media.preload !== "none", "canplaythrough");

  // Sound would end by the real clock, so there is none.
  HTMLMediaElement.prototype.play = () => Promise.resolve();
  BaseAudioContext.prototype.decodeAudioData = function (_, onDecoded) {
    const silence = this.createBuffer(1, 1, 8000);
    if (onDecoded) queueMicrotask(() => onDecoded(silence));
    return Promise.resolve(silence);
  };
  AudioContext.prototype.resume = AudioContext.prototype.suspend = () => Promise.resolve();
  AudioBufferSourceNode.prototype.start = AudioScheduledSourceNode.prototype.start = () => {};
  AudioScheduledSourceNode.prototype.stop = () => {};

  // Unlike a promise, a task comes only after all promises that are due.
  const nextTask = (priority) => postTask(() => {}, { priority });

  return {
    async settle() {
      await nextTask("user-blocking");
      while (pending > 0) await nextTask("background");
    },
  };
})();
