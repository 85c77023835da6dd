# Finds the game's scripts and recompiles each from rewritten source. No file is changed.
extends Reference

const Rewriter = preload("rewriter.gd")

const BUILT_IN_SCRIPT = "[sub_resource type=\"GDScript\""

# Godot would forget a script that nothing uses, and read it from its file again.
var _kept = []
var _broken = []  # The paths of those that do not compile.
var _split_lines = {}  # By file.


# `skipped` holds the paths of files and folders that are not the game's.
func rewrite_all(hooks, skipped):
	_load_folder("res://", skipped)
	var rewriter = Rewriter.new()
	for script in _kept:
		if "func randomize(" in script.source_code:
			rewriter.seeds_generators = false
	for script in _kept:
		var source = script.source_code
		var file = script.resource_path.trim_prefix("res://")
		if _compile(script, rewriter.rewrite(source, file, hooks)):
			_split_lines[file] = rewriter.split_lines
			continue
		printerr("playprobe cannot trace %s." % file)
		if not _compile(script, rewriter.rewrite(source, file, null)):
			_compile(script, source)


# Godot prints a script's parse error once, and then runs its nodes without it. This prints it again
# for each that the game holds on to. The others may never be used, and fail if they are.
func repeat_parse_errors():
	for path in _broken:
		if ResourceLoader.has_cached(path) and not path.begins_with("res://addons/"):
			load(path).reload(true)


# Gives `fault` the place that it has in the game's files. `calls` is the trace of its step.
func locate(fault, calls):
	var reported = "%s:%d" % [fault["file"], fault["line"]]
	if fault["file"] == "<built-in>":
		for call in calls:
			if "::" in call[1] and call[2] == fault["function"]:
				if _original_line(call[1], fault["line"]) in call[3]:
					fault["file"] = call[1]
	fault["line"] = _original_line(fault["file"], fault["line"])
	fault["detail"] = fault["detail"].replace(reported, "%s:%d" % [fault["file"], fault["line"]])


func _original_line(file, line):
	for split in _split_lines.get(file, []):
		if split < line:
			line -= 1
	return line


func _compile(script, source):
	script.source_code = source
	return script.reload(true) == OK


func _load_folder(path, skipped):
	var folder = Directory.new()
	if folder.open(path) != OK or folder.file_exists(".gdignore"):
		return
	var names = []
	folder.list_dir_begin(true, true)
	var entry = folder.get_next()
	while entry:
		names.append(entry)
		entry = folder.get_next()
	names.sort()
	for name in names:
		var child = path.plus_file(name)
		if child in skipped or name.begins_with("."):
			continue
		if folder.dir_exists(child):
			_load_folder(child, skipped)
		elif name.ends_with(".gd"):
			_keep(load(child))
		elif name.ends_with(".tscn"):
			_load_built_in_scripts(child)


func _load_built_in_scripts(path):
	var file = File.new()
	if file.open(path, File.READ) != OK or not BUILT_IN_SCRIPT in file.get_as_text():
		return
	var scene = load(path)
	if scene:
		for value in scene._bundled["variants"]:
			if value is GDScript and value.resource_path.begins_with(path + "::"):
				_keep(value)


func _keep(script):
	if script and script.can_instance():
		_kept.append(script)
	elif script:
		_broken.append(script.resource_path)
