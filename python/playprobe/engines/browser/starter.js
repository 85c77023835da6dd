// How playprobe plays the game. It finds out by itself whatever is not set here.
playprobe.adapter = {
  // For each action, the codes of the keys that it holds down. What can be clicked is added.
  actions: {
$ACTIONS
  },
  frames: 10, // In a step.

  // The facts are found by reflection, unless you give your own:
  // facts() { return { score: Number(document.querySelector("#score").textContent) }; },
};
