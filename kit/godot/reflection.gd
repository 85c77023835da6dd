# Finds facts in the scripts' variables, the text on screen and the buttons, as kit/godot4 does.
extends Reference

# As in the kit's other engines. docs/how-to/projects.md gives them.
const MAX_DEPTH = 6
const MAX_ENTRIES = 200
const MAX_FACTS = 5000
const MAX_TEXT = 200

var buttons = {}  # By action.
var new_lines = []  # Those that were not on screen the last time.

var _lines = {}
var _variables = {}  # By script.
var _facts
var _seen
var _counts


func forget():
	_lines = {}


func facts(scene):
	var before = _lines
	_lines = {}
	buttons = {}
	_facts = {"scene": scene.filename.get_file().get_basename() if scene else ""}
	_seen = {}
	_counts = {}
	_visit(Engine.get_main_loop().root)
	for kind in _counts:
		_facts[kind + ".count"] = _counts[kind]
	new_lines = []
	for line in _lines:
		if not before.has(line):
			new_lines.append(line)
	return _facts


func press(button):
	button.emit_signal("button_down")
	if button.toggle_mode:
		button.pressed = button.group != null or not button.pressed
	button.emit_signal("pressed")
	if is_instance_valid(button):
		button.emit_signal("button_up")


func _visit(node):
	var script = node.get_script()
	if script:
		var kind = script.resource_path.split("::")[0].get_file().get_basename()
		var number = _counts.get(kind, 0)
		_counts[kind] = number + 1
		var name = kind if number == 0 else str(kind, ".", number)
		if node is Node2D or node is Spatial:
			_add(name + ".position", node.position if node is Node2D else node.translation, 1)
		_add_variables(name, node, 1)
	if (node is Label or node is RichTextLabel or node is BaseButton) and node.is_visible_in_tree():
		_look_at(node)
	for child in node.get_children():
		_visit(child)


func _look_at(control):
	var text = control.get("text").strip_edges() if control.get("text") else ""
	if text:
		_lines[text] = true
	if control is BaseButton and not control.disabled and control.can_process():
		var label = text.split("\n")[0] if text else ("button" if "@" in control.name else control.name)
		var action = "click " + label
		var number = 1
		while buttons.has(action):
			number += 1
			action = "click %s (%d)" % [label, number]
		buttons[action] = control


func _add_variables(name, object, depth):
	var script = object.get_script()
	if script and not _variables.has(script):
		_variables[script] = []
		for property in object.get_property_list():
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE and not _has_getter(script, property["name"]):
				_variables[script].append(property["name"])
	for variable in _variables.get(script, []):
		_add(name + "." + variable, object.get(variable), depth)


# A getter might fail or change the game if it were run.
func _has_getter(script, variable):
	for line in script.source_code.split("\n"):
		if ("var %s " % variable in line or "var %s:" % variable in line) and "setget" in line:
			return "," in line.split("setget")[1]
	return script.get_base_script() != null and _has_getter(script.get_base_script(), variable)


func _add(name, value, depth):
	var type = typeof(value)
	if type == TYPE_INT or type == TYPE_BOOL or type == TYPE_REAL:
		_facts[name] = value
	elif type == TYPE_STRING:
		_facts[name] = value.left(MAX_TEXT) if value else 0
	elif type == TYPE_VECTOR2 or type == TYPE_VECTOR3:
		_facts[name] = value
	elif depth >= MAX_DEPTH or _facts.size() >= MAX_FACTS:
		return
	elif type == TYPE_DICTIONARY:
		for key in value:
			if not key is Object:
				_add(str(name, ".", key), value[key], depth + 1)
	elif type >= TYPE_ARRAY:
		_facts[name + ".count"] = value.size()
		for index in min(value.size(), MAX_ENTRIES):
			_add(str(name, ".", index), value[index], depth + 1)
	elif type == TYPE_OBJECT and is_instance_valid(value) and not value is Node and not _seen.has(value):
		_seen[value] = true
		_add_variables(name, value, depth + 1)
