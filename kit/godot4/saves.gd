# Puts user:// back as it was at the start, so that one episode's saves do not reach the next.
extends RefCounted

const ENGINE_LOGS = "user://logs"


# The home is private and starts empty, so all that is there was written by an earlier episode.
static func wipe(path := "user://") -> void:
	var folder := DirAccess.open(path)
	if folder == null or folder.file_exists("project.godot"):
		return
	folder.include_hidden = true
	for name in folder.get_files():
		folder.remove(name)
	for name in folder.get_directories():
		if path.path_join(name) != ENGINE_LOGS:
			wipe(path.path_join(name))
			folder.remove(name)
