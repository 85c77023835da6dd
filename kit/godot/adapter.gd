# Loads the user's adapter, calls its members, and checks what they give back.
extends Reference

const Reflection = preload("reflection.gd")

const SETTINGS = "res://playprobe_settings.json"  # Only where GAME is the project's folder.
const OPTION = "--adapter="
const DEFAULT_PATH = "res://playprobe_adapter.gd"
const DEFAULT_FRAMES = 10
const MAX_NESTING = 32
const SIGNATURES = {
	"facts": ["scene"],
	"legal_actions": ["scene"],
	"invariants": ["scene"],
	"observation": ["scene"],
	"reset": ["scene", "seed_value"],
	"step": ["scene", "action"],
	"snapshot": ["scene"],
	"restore": ["scene", "saved"],
}

var path = DEFAULT_PATH
var frames = DEFAULT_FRAMES
var main_scene = ProjectSettings.get_setting("application/run/main_scene")
var has_snapshots = false
var mistake = ""  # The first one. It ends the run, so it is never cleared.

var _script
var _object
var _inputs = {}  # By action.
var _ignored_errors = []
var _found_actions = null
var _reflection = null  # If the adapter gives no facts.


func _init():
	for argument in OS.get_cmdline_args():
		if argument.begins_with(OPTION):
			path = ProjectSettings.localize_path(argument.trim_prefix(OPTION))
	var file = File.new()
	if file.file_exists(SETTINGS) and file.open(SETTINGS, File.READ) == OK:
		var settings = parse_json(file.get_as_text())
		path = ProjectSettings.localize_path(settings["adapter"]) if settings["adapter"] else ""
		_found_actions = settings["actions"]


# Returns what is wrong with the adapter, or "".
func open():
	if path:
		if not File.new().file_exists(path):
			return "There is no adapter %s. Write one there, or name it with %sFILE." % [path, OPTION]
		_script = load(path)
		if not _script is GDScript or not _script.can_instance():
			return "The adapter %s is not a GDScript file that compiles." % path
		if _script.get_instance_base_type() != "Reference":
			return "The adapter %s has to start with `extends Reference`." % path
	_renew()
	if _found_actions != null and not _object.has_method("facts"):
		_reflection = Reflection.new()
	_check_signatures()
	_read_actions()
	frames = _setting("frames", TYPE_INT, DEFAULT_FRAMES, "a whole number")
	if frames < (0 if _object.has_method("step") else 1):
		_complain("`frames` is %d. An action has to be held for 1 or more." % frames)
	main_scene = _setting("main_scene", TYPE_STRING, main_scene, "the path of a scene")
	if not main_scene and not _object.has_method("reset"):
		_complain("the project has no main scene. Add `var main_scene = \"res://FILE.tscn\"`.")
	var ignored = _setting("ignored_errors", TYPE_ARRAY, [], "an array of texts")
	_ignored_errors = _names(ignored, "`ignored_errors`")
	has_snapshots = _object.has_method("snapshot")
	if has_snapshots != _object.has_method("restore"):
		_complain("it has only one of `snapshot` and `restore`. Define both or neither.")
	describe({})
	return mistake


func describe(greeting):
	greeting["actions"] = _inputs.keys()
	greeting["snapshots"] = has_snapshots
	greeting["tasks"] = _names(_setting("tasks", TYPE_ARRAY, [], "an array of names"), "`tasks`")
	greeting["free_text"] = _setting("free_text", TYPE_BOOL, false, "true or false")
	if _reflection:  # A button is an action that no list has.
		greeting["free_text"] = true


func ignores(error):
	for text in _ignored_errors:
		if text in error:
			return true
	return false


func inputs_of(action):
	return _inputs.get(action, [])


# Each episode gets a new object, so that an adapter's variables cannot outlast one.
func _renew():
	_object = _script.new() if _script else Reference.new()
	if _reflection:
		_reflection.forget()


func reset(scene, seed_value):
	_renew()
	return _object.reset(scene, seed_value) if _object.has_method("reset") else null


func step(scene, action):
	if _reflection and not _inputs.has(action) and _reflection.buttons.has(action):
		_reflection.press(_reflection.buttons[action])
	return _object.step(scene, action) if _object.has_method("step") else null


func snapshot(scene):
	var saved = _object.snapshot(scene)
	if _holds_object(saved, 0):
		_complain("`snapshot` returned an object, or a cycle. Return the values that are in it.")
	return saved


func restore(scene, saved):
	_object.restore(scene, saved)


# The text in what `reset` or `step` returned.
func lines_of(result):
	if result == null:
		return []
	return [result] if result is String else _names(result, "what `reset` and `step` return")


# Adds to `outcome` all that the adapter has to say about the state.
func report(scene, with_observation, outcome):
	var facts = _reflection.facts(scene) if _reflection else _object.facts(scene)
	if not facts is Dictionary:
		_complain("`facts` returned %s. Return a dictionary, such as {\"gold\": 3}." % _show(facts))
		return
	outcome["facts"] = _plain(facts, "", 0)
	if _reflection:
		outcome["legal"] = _inputs.keys() + _reflection.buttons.keys()
		var printed = [outcome["text"]] if outcome.has("text") else []
		outcome["text"] = PoolStringArray(printed + _reflection.new_lines).join("\n")
	if _object.has_method("legal_actions"):
		var legal = _object.legal_actions(scene)
		if legal != null:
			outcome["legal"] = _names(legal, "what `legal_actions` returns")
	if _object.has_method("invariants"):
		outcome["broken"] = _broken(_object.invariants(scene))
	if with_observation and _object.has_method("observation"):
		outcome["observation"] = _plain(_object.observation(scene), "observation", 0)


func owns(fault):
	return path and fault["file"] == path.trim_prefix("res://")


# Words a script error that keeps the game from being played.
func blame(fault):
	var place = "%s:%d" % [fault["file"], fault["line"]]
	if fault["function"] == "":
		return "%s does not compile: %s" % [place, fault["message"]]
	var text = "`%s` failed at %s: %s" % [fault["function"], place, fault["message"]]
	if owns(fault):
		text += " Fix the adapter: it has to work in every state, such as after a change of scene."
	return text


func _check_signatures():
	if not _object.has_method("facts") and not _reflection:
		_complain("it has no `facts`. Add `func facts(scene)`, returning a dictionary.")
	for method in _object.get_method_list():
		var wanted = SIGNATURES.get(method["name"])
		if wanted and method["args"].size() != wanted.size():
			var signature = "%s(%s)" % [method["name"], PoolStringArray(wanted).join(", ")]
			_complain("a function has the wrong arguments. Write `func %s`." % signature)
		if method["name"] in ["actions", "tasks"]:
			_complain("`%s` is a function. Make it a variable." % method["name"])


func _read_actions():
	var actions = _object.get("actions") if _object.get("actions") != null else _found_actions
	if actions is Dictionary:
		for action in _names(actions.keys(), "the keys of `actions`"):
			_inputs[action] = actions[action] if actions[action] is Array else [actions[action]]
	elif actions != null:
		for action in _names(actions, "`actions`"):
			_inputs[action] = [] if _object.has_method("step") else [action]
	if _inputs.empty():
		_complain("it has no actions. Add `var actions = {\"left\": \"ui_left\", \"wait\": []}`.")
	for action in _inputs:
		_inputs[action] = _with_key_codes(_inputs[action])
		for input in _inputs[action]:
			if not (input is int or (input is String and InputMap.has_action(input))):
				_complain(
					"`%s` holds %s, which is not in " % [action, _show(input)]
					+ "the project's input map. Use a key such as KEY_A, or one of: "
					+ PoolStringArray(InputMap.get_actions()).join(", ")
				)


# A key may be given by its constant's name.
func _with_key_codes(inputs):
	var found = []
	for input in inputs:
		if input is String and input.begins_with("KEY_") and not InputMap.has_action(input):
			input = OS.find_scancode_from_string(input.trim_prefix("KEY_").replace("_", " "))
		found.append(input)
	return found


func _setting(name, type, default, wanted):
	var value = _object.get(name)
	if typeof(value) == type:
		return value
	if value != null:
		_complain("`%s` is %s. Make it %s." % [name, _show(value), wanted])
	return default


func _names(values, what):
	var valid = values is Array or values is PoolStringArray
	if valid:
		for value in values:
			valid = valid and value is String
	if not valid:
		_complain("%s has to be an array of strings, not %s." % [what, _show(values)])
		return []
	return Array(values)


func _broken(invariants):
	if invariants == null:
		return []
	if not invariants is Dictionary:
		return _names(invariants, "what `invariants` returns, if not a dictionary,")
	var broken = []
	for name in invariants:
		if not invariants[name]:
			broken.append(str(name))
	return broken


# `value` in terms that JSON has. `to_json` would turn anything else into text without a word.
func _plain(value, name, depth):
	var type = typeof(value)
	if type == TYPE_INT or type == TYPE_BOOL or type == TYPE_STRING or type == TYPE_NIL:
		return value
	if type == TYPE_REAL:
		return str(value) if is_nan(value) or is_inf(value) else value
	if depth > MAX_NESTING:
		_complain("the fact `%s` holds itself. Return a copy without the cycle." % name.left(40))
	elif type == TYPE_VECTOR2:
		return _plain({"x": value.x, "y": value.y}, name, depth)
	elif type == TYPE_VECTOR3:
		return _plain({"x": value.x, "y": value.y, "z": value.z}, name, depth)
	elif type == TYPE_DICTIONARY:
		var entries = {}
		for key in value:
			if not mistake:
				entries[str(key)] = _plain(value[key], str(name, ".", key), depth + 1)
		return entries
	elif type >= TYPE_ARRAY:
		var elements = []
		for element in value:
			if not mistake:
				elements.append(_plain(element, str(name, ".", elements.size()), depth + 1))
		return elements
	else:
		_complain(
			"the fact `%s` is %s. " % [name.trim_prefix("."), _show(value)]
			+ "Give a number, bool, string or vector, or an array or dictionary of those."
		)
	return 0


func _holds_object(value, depth):
	if value is Dictionary:
		value = value.keys() + value.values()
	if value is Array and depth <= MAX_NESTING:
		for element in value:
			if _holds_object(element, depth + 1):
				return true
		return false
	return typeof(value) == TYPE_OBJECT or depth > MAX_NESTING


func _show(value):
	return "`%s`" % str(value).left(60)


func _complain(text):
	if not mistake:
		mistake = "In the adapter %s, %s" % [path.trim_prefix("res://"), text]
