# Rewrites GDScript source to call hooks.gd. It does without RegEx, which in some builds of Godot
# prints an error at every search.
extends Reference

const HOOKS = "Engine.get_meta(\"playprobe\")"
# Calls whose result would differ between two plays. `@` stands for the hooks. `int` keeps the type
# known, which `:=` needs.
const STAND_INS = {
	"OS.get_ticks_usec()": "int(@.microseconds())",
	"OS.get_ticks_msec()": "int(@.microseconds() / 1000)",
	"OS.get_system_time_msecs()": "int(@.unix_milliseconds())",
	"OS.get_system_time_secs()": "int(@.unix_milliseconds() / 1000)",
	"OS.get_unix_time()": "int(@.unix_milliseconds() / 1000)",
	"Engine.get_physics_frames()": "int(@.frames)",
	"Engine.get_idle_frames()": "int(@.frames)",
	"Engine.get_frames_drawn()": "int(@.frames)",
	"OS.delay_msec(": "@.ignore(",
	"OS.delay_usec(": "@.ignore(",
	"randomize()": "@.ignore()",
}
const GENERATOR_CALL = ".randomize()"
const PRINT_SEPARATORS = {"print(": "", "printraw(": "", "prints(": " ", "printt(": "\\t"}

# False if the game has a method of that name, which `.randomize()` might then mean.
var seeds_generators = true

# The lines of the last source that were split in two. All others only grew longer.
var split_lines = []

var _code  # The source, with nothing left in strings and comments to mistake for code.
var _edits  # [offset, order, length, text]


# `hooks` numbers the functions of `file`. Without it, nothing is traced.
func rewrite(source, file, hooks):
	_code = _blank(source)
	_edits = []
	split_lines = []
	if hooks:
		for function in _functions():
			_trace(function, hooks.number_function(file, function["name"]))
	_replace_calls()
	_edits.sort_custom(self, "_comes_first")
	var parts = PoolStringArray()
	var copied = 0
	for edit in _edits:
		parts.append(source.substr(copied, edit[0] - copied))
		parts.append(edit[3].replace("@", HOOKS))
		copied = edit[0] + edit[2]
	parts.append(source.right(copied))
	return parts.join("")


# A string becomes a pair of brackets, so that one of several lines continues its statement.
func _blank(source):
	var parts = PoolStringArray()
	var copied = 0
	for at in source.length():
		if at < copied or not source[at] in "#\"'":
			continue
		parts.append(source.substr(copied, at - copied))
		if source[at] == "#":
			copied = source.find("\n", at)
			if copied < 0:
				copied = source.length()
			parts.append(" ".repeat(copied - at))
		else:
			copied = _string_end(source, at)
			var blanks = PoolStringArray()
			for line in source.substr(at + 1, copied - at - 2).split("\n"):
				blanks.append(" ".repeat(line.length()))
			parts.append("(" + blanks.join("\n") + ")")
	parts.append(source.right(copied))
	return parts.join("")


func _string_end(source, start):
	var quote = "\"\"\"" if source.substr(start, 3) == "\"\"\"" else source[start]
	var at = start + quote.length()
	while at < source.length() and source.substr(at, quote.length()) != quote:
		at += 2 if source[at] == "\\" else 1
	return at + quote.length()


# Each has its `text` without the indent, its `indent`, and the `offset` and `line` of its start.
func _statements():
	var statements = []
	var offset = 0
	var number = 0
	var depth = 0
	var continued = false
	for line in _code.split("\n"):
		number += 1
		var text = line.strip_edges(true, false)
		if continued:
			statements[-1]["text"] += "\n" + line
		elif text:
			var indent = line.left(line.length() - text.length())
			var start = offset + indent.length()
			statements.append({"text": text, "indent": indent, "offset": start, "line": number})
		depth += text.count("(") + text.count("[") + text.count("{")
		depth -= text.count(")") + text.count("]") + text.count("}")
		continued = depth > 0 or text.strip_edges().ends_with("\\")
		offset += line.length() + 1
	return statements


# Each has its `name`, its `statements` from the header on, and whether it `yields`.
func _functions():
	var functions = []
	var open = null
	for statement in _statements():
		if open and not _is_within(statement, open["statements"][0]):
			open = null
		if not open:
			var words = Array(statement["text"].split("(")[0].replace("\t", " ").split(" ", false))
			if words.size() < 2 or words[-2] != "func":
				continue
			open = {"name": words[-1], "statements": [], "yields": false}
			functions.append(open)
		statement["yields"] = not _find_calls(statement["text"], "yield(").empty()
		open["yields"] = open["yields"] or statement["yields"]
		open["statements"].append(statement)
	return functions


func _trace(function, number):
	var enter = "@.enter(%d, __guard)" % number
	var code = "var __guard = Reference.new(); var __lines = %s; " % enter
	var blocks = []  # The statements that this one is nested in.
	var waiting = []  # Lines with no room for code, which count as run when their block is.
	for statement in function["statements"]:
		while blocks and not _is_within(statement, blocks[-1]):
			blocks.pop_back()
		statement["word"] = _first_word(statement["text"])
		var opens_block = (
			blocks.empty() or blocks[-1]["word"] == "match" or statement["word"] in ["elif", "else"]
		)
		var text = statement["text"]
		var at = _inline_block(text) if opens_block else 0
		var is_header = blocks.empty()
		blocks.append(statement)
		if at > 0:
			# A block on its header's line is one statement long, even before a semicolon.
			if ";" in text and not is_header:
				continue
			code = "\n" + statement["indent"] + " " + code
			split_lines.append(statement["line"] + text.left(at).count("\n"))
		if at >= 0 or not is_header:
			waiting.append(statement["line"])
		if at < 0:
			continue
		# Any statement of a function that yields may be the first after it has resumed.
		if function["yields"]:
			code += "__lines = %s; " % enter
		for line in waiting:
			code += "__lines[%d] = 0; " % line
		if statement["yields"]:
			code += "@.leave(); "
		_edit(statement["offset"] + at, 0, code)
		code = ""
		waiting = []


func _is_within(statement, header):
	return statement["indent"].length() > header["indent"].length()


# Where the block of a header such as `else:` starts, or -1 if it starts on the next line.
func _inline_block(text):
	var colon = _find_outside_brackets(text, ":", 0)
	return colon + 1 if colon >= 0 and text.right(colon + 1).strip_edges() else -1


func _find_outside_brackets(text, wanted, from):
	var depth = 0
	for at in range(from, text.length()):
		var character = text[at]
		if depth == 0 and character == wanted:
			return at
		depth += int(character in "([{") - int(character in ")]}")
	return -1


func _replace_calls():
	for call in STAND_INS:
		for at in _find_calls(_code, call):
			_edit(at, call.length(), STAND_INS[call])
	var at = _code.find(GENERATOR_CALL) if seeds_generators else -1
	while at >= 0:
		_edit(at, GENERATOR_CALL.length(), ".set_seed(@.next_seed())")
		at = _code.find(GENERATOR_CALL, at + 1)
	for call in PRINT_SEPARATORS:
		for start in _find_calls(_code, call):
			_edit(start, call.length(), "@.say(\"%s\", [" % PRINT_SEPARATORS[call])
			_edit(_find_outside_brackets(_code, ")", start + call.length()), 0, "]")


# Where `call` stands in `code`, but not as the end of a longer name, as a method or in a header.
func _find_calls(code, call):
	var found = []
	var at = code.find(call)
	while at >= 0:
		var before = code[at - 1] if at > 0 else " "
		var is_header = at >= 5 and code.substr(at - 5, 5) == "func "
		if before != "." and not _is_in_word(before) and not is_header:
			found.append(at)
		at = code.find(call, at + 1)
	return found


func _first_word(text):
	var end = 0
	while end < text.length() and _is_in_word(text[end]):
		end += 1
	return text.left(end)


func _is_in_word(character):
	return ("a" + character).is_valid_identifier()


func _edit(offset, length, text):
	_edits.append([offset, _edits.size(), length, text])


func _comes_first(a, b):
	return a[0] < b[0] or (a[0] == b[0] and a[1] < b[1])
