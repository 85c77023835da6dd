# Takes the game out of the scene tree, and puts it back as it is when the project starts.
extends Reference

const Saves = preload("saves.gd")

const CALLBACKS = [
	"process",
	"process_internal",
	"physics_process",
	"physics_process_internal",
	"process_input",
	"process_unhandled_input",
	"process_unhandled_key_input",
]

var _tree
var _main_scene = ""
var _autoloads = []  # Each has a `name`, `path` and `node`. In the project's order.
var _assets = {}  # By path. Keeping them spares a reset from reading them again.
var _saves = Saves.new()
var _physics_rate = Engine.iterations_per_second


func _init(tree):
	_tree = tree
	for setting in ProjectSettings.get_property_list():
		if setting["name"].begins_with("autoload/"):
			var name = setting["name"].trim_prefix("autoload/")
			var path = ProjectSettings.get_setting(setting["name"]).trim_prefix("*")
			var node = tree.root.get_node_or_null(name)
			_autoloads.append({"name": name, "path": path, "node": node})


# Returns why the project cannot start with this scene, or "". With no path, it has no scene.
func prepare(main_scene):
	for autoload in _autoloads:
		# If it does not compile, loading it again prints where.
		if load(autoload["path"]) == null or autoload["node"] == null:
			return _unloadable("The autoload `%s`" % autoload["name"], autoload["path"])
	_main_scene = main_scene
	if main_scene:
		var scene = load(main_scene)
		if not scene is PackedScene:
			return _unloadable("The main scene", main_scene)
		_keep_assets(main_scene)
	return ""


func clear():
	_empty_root()
	for node in _autoload_nodes():
		if is_instance_valid(node):
			_strip(node)
	_tree.paused = false
	Engine.time_scale = 1.0
	Engine.iterations_per_second = _physics_rate


func build():
	var root = _tree.root
	# A change of scene may have been under way when the tree was cleared.
	_empty_root()
	_saves.put_back()
	# A physics space remembers the bodies that it has held.
	root.world_2d = World2D.new()
	var world = World.new()
	world.fallback_environment = root.world.fallback_environment
	root.world = world
	root.canvas_transform = Transform2D()
	for autoload in _autoloads:
		_refill(autoload["node"], load(autoload["path"]))
		autoload["node"].name = autoload["name"]
	var scene = load(_main_scene).instance() if _main_scene else null
	for autoload in _autoloads:
		root.add_child(autoload["node"])
	if scene:
		scene.connect("tree_entered", self, "_ready_autoloads", [scene], CONNECT_ONESHOT)
		root.add_child(scene)
	else:
		_ready_autoloads(null)


func close():
	clear()
	for node in _autoload_nodes():
		if is_instance_valid(node):
			node.free()


func _autoload_nodes():
	var nodes = []
	for autoload in _autoloads:
		nodes.append(autoload["node"])
	return nodes


func _empty_root():
	var root = _tree.root
	while root.get_child_count() > 0:
		var node = root.get_child(root.get_child_count() - 1)
		root.remove_child(node)
		if not node in _autoload_nodes():
			node.free()


# As at a real start, an autoload's `_ready` finds the main scene in the tree, but not yet ready.
func _ready_autoloads(scene):
	_tree.current_scene = scene
	for autoload in _autoloads:
		autoload["node"].notification(Node.NOTIFICATION_READY)
		autoload["node"].emit_signal("ready")


# An autoload's global name is tied to one object for good, so that object is emptied and refilled.
func _strip(node):
	var blank = ClassDB.instance(node.get_class())
	for incoming in node.get_incoming_connections():
		_disconnect(incoming["source"], incoming["signal_name"], node, incoming["method_name"])
	for connection in _outgoing_connections(node):
		_disconnect(node, connection["signal"], connection["target"], connection["method"])
	node.set_script(null)
	# Some classes make children of their own, such as scroll bars.
	while node.get_child_count() > blank.get_child_count():
		node.get_child(node.get_child_count() - 1).free()
	for callback in CALLBACKS:
		node.call("set_" + callback, false)
	for group in node.get_groups():
		node.remove_from_group(group)
	for key in node.get_meta_list():
		node.remove_meta(key)
	_copy_properties(blank, node)
	blank.free()


func _refill(node, resource):
	if not resource is PackedScene:
		node.set_script(resource)
		return
	var model = resource.instance()
	node.set_script(model.get_script())
	_copy_properties(model, node)
	for group in model.get_groups():
		node.add_to_group(group)
	_move_connections(model, node)
	var owned = []
	_find_owned(model, model, owned)
	for child in model.get_children():
		if child.owner == model:
			model.remove_child(child)
			node.add_child(child)
	for descendant in owned:
		descendant.owner = node
	model.free()


func _copy_properties(model, node):
	for property in model.get_property_list():
		var name = property["name"]
		if property["usage"] & PROPERTY_USAGE_STORAGE and name != "script":
			var value = model.get(name)
			if typeof(value) != typeof(node.get(name)) or value != node.get(name):
				node.set(name, value)


# Only those that the scene file made. The script's `_init` has made its own again.
func _move_connections(model, node):
	var connections = _outgoing_connections(model)
	for incoming in model.get_incoming_connections():
		if incoming["source"] != model:
			connections += incoming["source"].get_signal_connection_list(incoming["signal_name"])
	for connection in connections:
		var source = node if connection["source"] == model else connection["source"]
		var target = node if connection["target"] == model else connection["target"]
		var event = connection["signal"]
		var method = connection["method"]
		if connection["flags"] & CONNECT_PERSIST and not source.is_connected(event, target, method):
			source.connect(event, target, method, connection["binds"], connection["flags"])


func _outgoing_connections(node):
	var connections = []
	for event in node.get_signal_list():
		connections += node.get_signal_connection_list(event["name"])
	return connections


func _disconnect(source, event, target, method):
	if is_instance_valid(source) and is_instance_valid(target):
		if source.is_connected(event, target, method):
			source.disconnect(event, target, method)


func _find_owned(parent, owner, found):
	for child in parent.get_children():
		if child.owner == owner:
			found.append(child)
		_find_owned(child, owner, found)


# Scenes and `.tres` files are not kept, since games change what is in them.
func _keep_assets(path):
	for dependency in ResourceLoader.get_dependencies(path):
		if _assets.has(dependency):
			continue
		if dependency.get_extension() in ["tscn", "scn", "tres", "res"]:
			_assets[dependency] = null
			_keep_assets(dependency)
		else:
			_assets[dependency] = load(dependency)


func _unloadable(what, path):
	return (
		"%s does not load from %s. Check the path, that its scripts compile, " % [what, path]
		+ "and that the version has its imported assets (the folder .import)."
	)
