# Finds script errors in the engine's standard error. GDScript has no exceptions: a function that
# fails prints two lines and returns null, and the game goes on.
extends Reference

const OPENING = "SCRIPT ERROR: "
const PLACE = "At: "
const DETAIL_LENGTH = 2000

var _path = OS.get_environment("PLAYPROBE_LOG")
var _file = File.new()
var _start = 0  # Nothing before this offset is of interest.


func _init():
	_file.open(_path, File.READ)


# Forgets what has been printed so far. playprobe may have emptied the file since the last request.
func skip():
	_start = _file.get_len() if _file.is_open() else 0


func has_fault():
	return first_fault() != null


# The first script error since `skip`, as the protocol's `crash`, or null. Later ones tend to
# follow from it. A script that does not compile has no `function`.
func first_fault():
	if not _file.is_open() or _file.get_len() <= _start:
		return null
	# The open file may hold bytes from before the log was emptied.
	_file.open(_path, File.READ)
	var end = _file.get_len()
	_file.seek(_start)
	var text = _file.get_buffer(end - _start).get_string_from_utf8()
	var opening = text.find(OPENING)
	var at = text.find("  " + PLACE, opening) if opening >= 0 else -1
	if at < 0:
		_start = end
		return null
	var what = text.left(at).right(opening + OPENING.length()).split(": ", true, 1)
	var last_line = text.right(at).split("\n", true, 1)[0]
	var place = last_line.strip_edges().trim_prefix(PLACE).rsplit(":", true, 1)
	# What the engine printed before may be the cause, as with a node that is not found.
	var detail = text.left(at) + last_line
	return {
		"message": what[-1].strip_edges(),
		"function": "" if what[0] == "GDScript::reload" else what[0],
		"file": place[0].trim_prefix("res://"),
		"line": int(place[-1]),
		"detail": detail.right(int(max(0, detail.length() - DETAIL_LENGTH))),
	}
