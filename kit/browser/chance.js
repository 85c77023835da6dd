// Seeded chance, in place of Math.random and crypto's.
(() => {
  let state = Math.imul(carried.seed + 1, 0x2c1b3c6d) + Math.floor(carried.now ?? 0);

  // A counter, scrambled as by MurmurHash3's last stage.
  const next = () => {
    let bits = (state = (state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return (bits ^ (bits >>> 16)) >>> 0;
  };

  Math.random = () => next() / 2 ** 32;
  crypto.getRandomValues = (array) => {
    new Uint8Array(array.buffer, array.byteOffset, array.byteLength).forEach((_, at, bytes) => {
      bytes[at] = next();
    });
    return array;
  };
  crypto.randomUUID = () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => (next() % 16).toString(16));
})();
