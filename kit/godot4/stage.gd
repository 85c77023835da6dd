# Takes the game out of the scene tree, and puts it back as it is when the project starts.
extends RefCounted

const Autoload = preload("autoload.gd")
const Saves = preload("saves.gd")

const STATICS = "playprobe_statics_"

var _tree: SceneTree
var _autoloads: Array[Autoload] = []  # In the project's order.
var _with_statics: Array  # The paths of scripts.
var _kept := {}  # By path. Keeping scripts and assets spares a reset from reading them again.
var _physics_rate := Engine.physics_ticks_per_second


func _init(tree: SceneTree, with_statics: Array) -> void:
	_tree = tree
	_with_statics = with_statics
	for setting in ProjectSettings.get_property_list():
		if setting["name"].begins_with("autoload/"):
			var name: String = setting["name"].trim_prefix("autoload/")
			var path: String = ProjectSettings.get_setting(setting["name"]).trim_prefix("*")
			if tree.root.has_node(name):
				_autoloads.append(Autoload.new(tree.root.get_node(name), path))


func keep_assets(path: String) -> void:
	for dependency in ResourceLoader.get_dependencies(path):
		var file := dependency.get_slice("::", dependency.get_slice_count("::") - 1)
		if _kept.has(file) or not ResourceLoader.exists(file):
			continue
		# Scenes and `.tres` files are not kept, since games change what is in them.
		if file.get_extension() in ["tscn", "scn", "tres", "res"]:
			_kept[file] = null
			keep_assets(file)
		else:
			_kept[file] = load(file)


func clear() -> void:
	_empty_root()
	for autoload in _autoloads:
		autoload.strip()
	for tween in _tree.get_processed_tweens():
		tween.kill()
	PlayprobeHooks.silence_timers()
	_tree.paused = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = _physics_rate


# With no path, there is no scene. Returns whether it loads.
func build(main_scene: String) -> bool:
	var root := _tree.root
	_empty_root()  # A change of scene may have been under way when the tree was cleared.
	Saves.wipe()
	# A physics space remembers the bodies that it has held.
	root.world_2d = World2D.new()
	var world := World3D.new()
	world.fallback_environment = root.world_3d.fallback_environment
	root.world_3d = world
	root.canvas_transform = Transform2D()
	for script in scripts_with_statics():
		for method in script.get_script_method_list():
			if method["name"].begins_with(STATICS):
				script.call(method["name"])
	for autoload in _autoloads:
		autoload.refill()
	var packed = load(main_scene) if main_scene else null
	var scene: Node = packed.instantiate() if packed is PackedScene else null
	# As at a real start, all are in the tree before any is ready.
	for autoload in _autoloads:
		root.add_child(autoload.node)
	if scene:
		scene.tree_entered.connect(_ready_autoloads.bind(scene), CONNECT_ONE_SHOT)
		root.add_child(scene)
	else:
		_ready_autoloads(null)
	return scene != null or main_scene.is_empty()


# An add-on's may be for the editor alone.
func scripts_with_statics() -> Array:
	for path in _with_statics:
		if not _kept.has(path) and not path.begins_with("res://addons/"):
			_kept[path] = load(path)
	return _with_statics.map(func(path): return _kept.get(path)).filter(func(script): return script != null)


func _empty_root() -> void:
	var root := _tree.root
	var spared := _autoloads.map(func(autoload): return autoload.node)
	while root.get_child_count() > 0:
		var node := root.get_child(-1)
		root.remove_child(node)
		if not node in spared:
			node.free()


func _ready_autoloads(scene: Node) -> void:
	if scene:
		_tree.current_scene = scene
	for autoload in _autoloads:
		autoload.make_ready()
