# What a player would see: the text of labels, and the buttons that can be pressed.
extends RefCounted

var buttons := {}  # By action.

var _nodes := {}  # Used as an ordered set.
var _lines := {}  # Those that were last on screen.
var _number := RegEx.create_from_string("\\d+")


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_on_node_added)
	tree.node_removed.connect(func(node): _nodes.erase(node))


func forget() -> void:
	_lines = {}


# Finds the buttons anew, and returns the lines that were not on screen the last time.
func look() -> Array:
	var before := _lines
	var pressable := []
	_lines = {}
	for node in _nodes:
		if not node.is_visible_in_tree():
			continue
		var text = node.get_parsed_text() if node is RichTextLabel else node.get("text")
		text = text.strip_edges() if text is String else ""
		if text:
			_lines[text] = true
		if node is BaseButton and not node.disabled and node.can_process():
			pressable.append([text.get_slice("\n", 0) if text else _name_of(node), node])
	_name_buttons(pressable)
	return _lines.keys().filter(func(line): return not before.has(line))


func press(button: BaseButton) -> void:
	button.button_down.emit()
	if button.toggle_mode:
		button.button_pressed = button.button_group != null or not button.button_pressed
	if button.has_method("_pressed"):
		button.call("_pressed")
	button.pressed.emit()
	if is_instance_valid(button):
		button.button_up.emit()


func _on_node_added(node: Node) -> void:
	if node is Label or node is RichTextLabel or node is Label3D or node is BaseButton:
		_nodes[node] = true


# The engine numbers the nodes that have no name, and never starts again.
func _name_of(button: Node) -> String:
	return "button" if "@" in button.name else String(button.name)


# A price or a count in a label is no part of the action's name, unless it tells two buttons apart.
func _name_buttons(pressable: Array) -> void:
	var plain := pressable.map(func(each): return _number.sub(each[0], "#", true))
	buttons = {}
	for index in pressable.size():
		var label: String = plain[index] if plain.count(plain[index]) == 1 else pressable[index][0]
		var action := "click " + label
		var number := 1
		while buttons.has(action):
			number += 1
			action = "click %s (%d)" % [label, number]
		buttons[action] = pressable[index][1]
