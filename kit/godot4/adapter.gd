# Loads the user's adapter, if there is one, calls its members, and checks what they give back.
extends RefCounted

const Hands = preload("hands.gd")

const DEFAULT_FRAMES = 10
const GRID = 4  # Places to click, across and down.

var frames := DEFAULT_FRAMES
var main_scene: String = ProjectSettings.get_setting("application/run/main_scene", "")
var inputs := {}  # By action.
var has_buttons := true
var tasks := []
var mistake := ""  # The first one. It ends the run, so it is never cleared.

var _path: String
var _script: GDScript
var _object := RefCounted.new()
var _ignored_errors := []


func open(settings: Dictionary) -> void:
	_path = ProjectSettings.localize_path(settings["adapter"]) if settings["adapter"] else ""
	if _path:
		_script = load(_path) as GDScript
		if _script == null or not _script.can_instantiate():
			return _complain("the code does not compile.")
		if _script.get_instance_base_type() != "RefCounted":
			return _complain("the first line has to be `extends RefCounted`.")
		renew()
	_read_actions(settings)
	frames = _setting("frames", frames, "a whole number")
	if frames < (0 if has("step") else 1):
		_complain("`frames` is %d. An action has to be held for 1 or more." % frames)
	main_scene = _setting("main_scene", main_scene, "the path of a scene")
	if not main_scene and not has("reset"):
		mistake = "The project has no main scene. Set one, or give an adapter `var main_scene`."
	has_buttons = _setting("buttons", true, "true or false")
	tasks = names(_setting("tasks", [], "an array of names"), "`tasks`")
	_ignored_errors = names(_setting("ignored_errors", [], "an array"), "`ignored_errors`")
	if has("snapshot") != has("restore"):
		_complain("there is only one of `snapshot` and `restore`. Define both or neither.")


# Each episode gets a new object, so that an adapter's variables cannot outlast one.
func renew() -> void:
	if _script:
		_object = _script.new()


func has(member: String) -> bool:
	return _object.has_method(member)


func run(member: String, arguments: Array) -> Variant:
	return await _object.callv(member, arguments) if has(member) else null


func ask(member: String, scene: Node) -> Variant:
	return _object.call(member, scene) if has(member) else null


func facts(scene: Node) -> Dictionary:
	var given = ask("facts", scene)
	if not given is Dictionary:
		_complain('`facts` returned `%s`. Return a dictionary, such as {"gold": 3}.' % [given])
	return given if given is Dictionary else {}


func broken(scene: Node, errors: Array) -> Array:
	var given = ask("invariants", scene)
	if given is Dictionary:
		given = given.keys().filter(func(name): return not given[name])
	var found := names(given if given else [], "what `invariants` returns, if not a dictionary,")
	for error in errors:
		if not _ignored_errors.any(func(text): return text in error):
			found.append("no error `%s`" % error)
	return found


func names(values: Variant, what: String) -> Array:
	if values is Array or values is PackedStringArray:
		if Array(values).all(func(value): return value is String):
			return Array(values).duplicate()
	_complain("%s has to be an array of strings, not `%s`." % [what, str(values).left(60)])
	return []


# A script error of its own is a mistake, and no crash of the game.
func check_fault(fault: Dictionary) -> void:
	if _path and fault["file"] == _path.trim_prefix("res://"):
		_complain("line %d failed: %s It has to work in every state." % [fault["line"], fault["message"]])


func _read_actions(settings: Dictionary) -> void:
	var actions = _object.get("actions")
	if actions == null:
		inputs = settings["actions"]
	elif actions is Dictionary:
		for action in names(actions.keys(), "the keys of `actions`"):
			inputs[action] = actions[action] if actions[action] is Array else [actions[action]]
	else:
		for action in names(actions, "`actions`"):
			inputs[action] = [] if has("step") else [action]
	for action in inputs.keys():
		if inputs[action].all(Hands.is_input):
			continue
		if actions == null:  # The code names it, but the input map does not.
			inputs.erase(action)
		else:
			_complain("`%s` holds %s. Use keys such as KEY_A, and the input map's actions." % [action, inputs[action]])
	if inputs.is_empty():
		_complain('there are no actions. Write `var actions = {"left": "ui_left", "wait": []}`.')
	for place in GRID * GRID if settings["clicks"] and not has("step") else 0:
		@warning_ignore("integer_division")
		var share := (Vector2(place % GRID, place / GRID) + Vector2(0.5, 0.5)) / GRID
		inputs["click %d%%,%d%%" % [roundi(100 * share.x), roundi(100 * share.y)]] = [share]


func _setting(name: String, default: Variant, wanted: String) -> Variant:
	var value = _object.get(name)
	if value != null and typeof(value) != typeof(default):
		_complain("`%s` is `%s`. Make it %s." % [name, str(value).left(60), wanted])
	return value if typeof(value) == typeof(default) else default


func _complain(text: String) -> void:
	if not mistake:
		mistake = "In the adapter %s, %s" % [_path.get_file(), text]
