# Finds errors in the engine's standard error. GDScript has no exceptions: a function that fails
# prints two lines and returns null, and the game goes on. So do `push_error` and a misused engine.
extends Reference

const SCRIPT_ERROR = "SCRIPT ERROR: "
const ENGINE_ERROR = "ERROR: "
const WARNING = "WARNING: "
const DETAIL_LENGTH = 2000
const NAME_LENGTH = 200
# What the engine prints from here is not the game's doing: it has no screen, or RegEx frees nothing.
const BLAMELESS_FILES = ["drivers/dummy/", "core/os/memory.cpp"]

var _path = OS.get_environment("PLAYPROBE_LOG")
var _file = File.new()
var _start = 0  # Nothing before this offset is of interest.
var _fault = null
var _errors = {}  # Used as a set.


func _init():
	_file.open(_path, File.READ)


# Forgets what has been printed so far. playprobe may have emptied the file since the last request.
func skip():
	_start = _file.get_len() if _file.is_open() else 0
	_fault = null
	_errors = {}


func has_fault():
	return first_fault() != null


# The first script error since `skip`, as the protocol's `crash`, or null. Later ones tend to
# follow from it. A script that does not compile has no `function`.
func first_fault():
	_read()
	return _fault


# The errors that stopped no function, since `skip` or the last call. Each is worded alike in every
# play and version.
func take_errors():
	_read()
	var names = {}
	for error in _errors:
		names[_without_values(error)] = true
	_errors = {}
	return names.keys()


func _read():
	if _fault or not _file.is_open() or _file.get_len() <= _start:
		return
	# The open file may hold bytes from before the log was emptied.
	_file.open(_path, File.READ)
	var end = _file.get_len()
	_file.seek(_start)
	var lines = Array(_file.get_buffer(end - _start).get_string_from_utf8().split("\n"))
	_start = end
	var opening = -1
	for index in lines.size():
		var line = lines[index]
		if line.begins_with(SCRIPT_ERROR) or line.begins_with(ENGINE_ERROR):
			opening = index
		elif line.begins_with(WARNING):
			opening = -1
		elif opening >= 0 and line.strip_edges().left(4) in ["At: ", "at: "]:
			var entry = _parse(lines[opening], line.strip_edges())
			if lines[opening].begins_with(SCRIPT_ERROR):
				_fault = _as_crash(entry, lines.slice(0, index))
				return
			_note(entry)
			opening = -1


# Godot 3.2 names the function before the message, and later releases before the place.
func _parse(first_line, last_line):
	var message = first_line.split(": ", true, 1)[1]
	var place = last_line.right(4)
	var function
	if last_line.begins_with("At: "):
		function = message.split(": ")[0]
		message = message.trim_prefix(function + ": ")
	else:
		function = place.split(" (")[0]
		place = place.trim_prefix(function + " (")
	place = place.rsplit(":", true, 1)
	return {
		"message": message.strip_edges(),
		"function": function,
		"file": place[0].trim_prefix("res://"),
		"line": int(place[-1]),
	}


# What the engine printed before may be the cause, as with a node that is not found.
func _as_crash(entry, printed):
	var detail = PoolStringArray(printed).join("\n")
	entry["detail"] = detail.right(int(max(0, detail.length() - DETAIL_LENGTH)))
	if entry["function"] == "GDScript::reload":
		entry["function"] = ""
	return entry


func _note(entry):
	for file in BLAMELESS_FILES:
		if file in entry["file"]:
			return
	# `call` is what runs `push_error`, and says nothing about it.
	var prefix = "" if entry["function"] == "call" else entry["function"] + ": "
	_errors[prefix + entry["message"]] = true


# Each worker has folders of its own, and objects are named by numbers that only ever grow.
func _without_values(text):
	text = text.replace(OS.get_user_data_dir() + "/", "user://")
	text = text.replace(ProjectSettings.globalize_path("res://"), "res://")
	for digit in 10:
		text = text.replace(str(digit), "#")
	for number in ["##", "#.#", "-#"]:
		while number in text:
			text = text.replace(number, "#")
	return text.left(NAME_LENGTH)
