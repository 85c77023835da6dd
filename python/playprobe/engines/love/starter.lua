-- How playprobe plays the game. It finds out by itself whatever is not set here.
return {
  -- For each action, the keys that it holds down.
  actions = {
$ACTIONS
  },
  frames = 10, -- In a step.

  -- The facts are found by reflection, unless you give your own:
  -- facts = function() return {score = score, x = player.x} end,
}
