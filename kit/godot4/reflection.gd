# Finds facts in the scripts' variables. A node is named by its script, and not by its place in the
# tree, so that moving it changes nothing.
extends RefCounted

# As in the kit's other engines. docs/how-to/projects.md gives them.
const MAX_DEPTH = 6
const MAX_ENTRIES = 200
const MAX_FACTS = 5000
const MAX_TEXT = 200
# A variable's declaration, and a `get` on that line or on one that is indented under it.
const WITH_GETTER = "(?m)^([ \\t]*)(@.*)?var %s\\b(.*\\n+\\1[ \\t])*.*\\bget *(\\(\\))? *[:=]"

var _nodes := {}  # Those with a script, in the order of their coming. For each, its script's name.
var _variables := {}  # By script.
var _workspace := OS.get_environment("HOME").get_base_dir()  # Each worker has its own.
var _facts: Dictionary
var _seen: Dictionary


func _init(tree: SceneTree) -> void:
	tree.node_added.connect(_on_node_added)
	tree.node_removed.connect(func(node): _nodes.erase(node))


func facts(scene: Node, with_statics: Array) -> Dictionary:
	_facts = {}
	_seen = {}
	var counts := {}
	for node in _nodes:
		var kind: String = _nodes[node]
		var number: int = counts.get(kind, 0)
		counts[kind] = number + 1
		if number < MAX_ENTRIES:
			var name := kind if number == 0 else str(kind, ".", number)
			if node is Node2D or node is Node3D:
				_add(name + ".position", node.position, 1)
			_add_variables(name, node, 1)
	for kind in counts:
		_facts[kind + ".count"] = counts[kind]
	for script in with_statics:
		for property in script.get_property_list():
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				_add(str(_name_of(script), ".", property["name"]), script.get(property["name"]), 1)
	if scene:
		_facts["scene"] = scene.scene_file_path.get_file().get_basename()
	return _facts


# What an adapter gave, with a name for each value.
func flattened(given: Dictionary) -> Dictionary:
	_facts = {}
	_seen = {}
	for key in given:
		_add(str(key), given[key], 0)
	return _facts


func _on_node_added(node: Node) -> void:
	var script: Script = node.get_script()
	if script:
		_nodes[node] = _name_of(script)
	elif node is RigidBody2D or node is RigidBody3D:  # Physics moves it, with no script.
		_nodes[node] = node.scene_file_path.get_file().get_basename() if node.scene_file_path else "body"


func _name_of(script: Script) -> String:
	var name := script.resource_path.get_slice("::", 0).get_file().get_basename()
	return name if name else "node"


func _add_variables(name: String, object: Object, depth: int) -> void:
	var script: Script = object.get_script()
	if script == null:
		return
	if not _variables.has(script):
		_variables[script] = _plain_variables(script)
	for variable in _variables[script]:
		_add(name + variable[1], object.get(variable[0]), depth)


# Not those with a getter, which might fail or change the game if it were run.
func _plain_variables(script: Script) -> Array:
	var code := ""
	var each := script
	while each:
		code += each.source_code + "\n"
		each = each.get_base_script()
	var found := []
	for property in script.get_script_property_list():
		var name: String = property["name"]
		if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
			if not RegEx.create_from_string(WITH_GETTER % name).search(code):
				found.append([StringName(name), "." + name])
	return found


func _add(name: String, value: Variant, depth: int) -> void:
	var type := typeof(value)
	if type == TYPE_INT or type == TYPE_BOOL:
		_facts[name] = value
	elif type == TYPE_FLOAT:
		_facts[name] = value if is_finite(value) else str(value)
	elif type == TYPE_STRING or type == TYPE_STRING_NAME:
		_facts[name] = String(value).trim_prefix(_workspace).left(MAX_TEXT) if value else 0
	elif type >= TYPE_VECTOR2 and type <= TYPE_VECTOR2I:
		_add(name + ".x", value.x, depth)
		_add(name + ".y", value.y, depth)
	elif type >= TYPE_VECTOR3 and type <= TYPE_VECTOR3I:
		_add(name + ".x", value.x, depth)
		_add(name + ".y", value.y, depth)
		_add(name + ".z", value.z, depth)
	elif depth >= MAX_DEPTH or _facts.size() >= MAX_FACTS:
		return
	elif type == TYPE_DICTIONARY:
		for key in value.keys().slice(0, MAX_ENTRIES):
			if not key is Object:
				_add(str(name, ".", key), value[key], depth + 1)
	elif type >= TYPE_ARRAY:
		_facts[name + ".count"] = value.size()
		for index in mini(value.size(), MAX_ENTRIES):
			_add(str(name, ".", index), value[index], depth + 1)
	elif type == TYPE_OBJECT and is_instance_valid(value) and not value is Node:
		if not _seen.has(value):
			_seen[value] = true
			_add_variables(name, value, depth + 1)
