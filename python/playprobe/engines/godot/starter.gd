# How playprobe plays the game. It finds out by itself whatever is not set here.
extends $BASE

# For each action, the input actions or keys that it holds down. The buttons on screen are added.
var actions = {
$ACTIONS
}
var frames = 10  # In a step.


# The facts are found by reflection, unless you give your own:
#func facts(scene):
#	return {"x": scene.get_node("Player").position.x}
