# Finds errors in the engine's standard error. GDScript has no exceptions: a function that fails
# prints its place and returns null, and the game goes on. So do `push_error` and a misused engine.
extends RefCounted

const DETAIL_LENGTH = 2000
const NAME_LENGTH = 200
# What the engine prints from here is not the game's doing: it has no screen.
const BLAMELESS_FOLDERS = ["servers/rendering/", "servers/display"]

var _path := OS.get_environment("PLAYPROBE_LOG")
var _file := FileAccess.open(_path, FileAccess.READ)
var _entry := RegEx.create_from_string(
	"(?m)^(?:USER )?(SCRIPT )?ERROR: (.*)\\n(?:(?!.*(?:ERROR|WARNING): ).*\\n)*? +at: (.*?) ?\\((.*):(\\d+)\\)"
)
var _number := RegEx.create_from_string("-?\\d+(\\.\\d+)?")
var _start := 0  # Nothing before this offset is of interest.
var _fault = null
var _errors := {}  # Used as a set.


# Forgets what has been printed so far. playprobe may have emptied the file since the last request.
func skip() -> void:
	_start = _file.get_length()
	_fault = null
	_errors = {}


# The first script error since `skip`, as the protocol's `crash`, or null. Later ones tend to
# follow from it. A script that does not compile has no `function`.
func first_fault() -> Variant:
	_read()
	return _fault


# The errors that stopped no function, since `skip` or the last call. Each is worded alike in every
# play and version.
func take_errors() -> Array:
	_read()
	var names := _errors.keys()
	_errors = {}
	return names


func _read() -> void:
	if _fault or _file.get_length() <= _start:
		return
	# The open file may hold bytes from before the log was emptied.
	_file = FileAccess.open(_path, FileAccess.READ)
	var end := _file.get_length()
	_file.seek(_start)
	var printed := _file.get_buffer(end - _start).get_string_from_utf8()
	_start = end
	for found in _entry.search_all(printed):
		var function := found.get_string(3)
		var file := found.get_string(4)
		if found.get_string(1):
			_fault = {
				"message": _without_folders(found.get_string(2)),
				"function": "" if function == "GDScript::reload" else function,
				"file": _without_folders(file).trim_prefix("res://"),
				"line": found.get_string(5).to_int(),
				# What came before may be the cause, as with a node that is not found.
				"detail": _without_folders(printed.left(found.get_end()).right(DETAIL_LENGTH)),
			}
			return
		if not BLAMELESS_FOLDERS.any(func(folder): return folder in file):
			var prefix := "" if function == "push_error" else function + ": "
			# Objects are named by numbers that only ever grow.
			var words := _number.sub(_without_folders(prefix + found.get_string(2)), "#", true)
			_errors[words.left(NAME_LENGTH)] = true


# Each worker has folders of its own.
func _without_folders(text: String) -> String:
	text = text.replace(OS.get_user_data_dir() + "/", "user://")
	return text.replace(ProjectSettings.globalize_path("res://"), "res://")
