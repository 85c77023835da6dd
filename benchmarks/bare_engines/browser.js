// Follows the kit's clock.js and inputs.js. It plays random keys, and prints frames a second.
addEventListener("load", async () => {
  const settings = $SETTINGS;
  await real.pause(); // For what the page loads later.
  const start = real.now();
  let frames = 0;
  for (; real.now() - start < 1000 * settings.seconds; ++frames) {
    if (frames % settings.frames === 0) inputs.hold(settings.actions[Math.floor(Math.random() * settings.actions.length)]);
    await clock.play(1, () => true);
    if (settings.draws) await new Promise(real.frame);
  }
  console.log(`frames/s ${(1000 * frames) / (real.now() - start)}`);
});
