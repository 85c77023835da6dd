# How playprobe plays the game, whose own main loop runs without a window.
extends Reference

# For each action, the input actions or keys that it holds down.
var actions = {"left": "ui_left", "right": "ui_right", "accept": "ui_accept", "wait": []}


# Whatever an update could change, such as scene.get_node("Player").position.
func facts(scene):
	return {"scene": scene.name, "children": scene.get_child_count()}
