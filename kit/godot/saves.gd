# Puts user:// back as it was at the start, so that one episode's saves do not reach the next.
extends Reference

const ENGINE_LOGS = "user://logs"

var _folder = "user://"
var _contents = {}  # By path.


func _init():
	# In a project with no name, user:// is the project's own folder, which is left alone.
	if File.new().file_exists("user://project.godot"):
		_folder = ""
	for path in _files(_folder):
		_contents[path] = _read(path)


func put_back():
	for path in _files(_folder):
		if not _contents.has(path):
			Directory.new().remove(ProjectSettings.globalize_path(path))
	for path in _contents:
		var file = File.new()
		if _read(path) != _contents[path] and file.open(path, File.WRITE) == OK:
			file.store_buffer(_contents[path])


func _read(path):
	var file = File.new()
	return file.get_buffer(file.get_len()) if file.open(path, File.READ) == OK else null


func _files(path):
	var found = []
	var folder = Directory.new()
	if path in ["", ENGINE_LOGS] or folder.open(path) != OK:
		return found
	folder.list_dir_begin(true)
	var name = folder.get_next()
	while name:
		var child = path.plus_file(name)
		found += _files(child) if folder.current_is_dir() else [child]
		name = folder.get_next()
	return found
