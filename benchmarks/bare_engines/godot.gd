# Plays the main scene with random inputs and nothing else of playprobe's, and prints frames a second.
extends SceneTree

var _settings: Dictionary = JSON.parse_string('$SETTINGS')
var _hands = load(_settings["kit"] + "/godot4/hands.gd").new()
var _frames := 0
var _start := 0


func _initialize() -> void:
	change_scene_to_file(ProjectSettings.get_setting("application/run/main_scene"))


func _physics_process(_delta: float) -> bool:
	if _frames == 1:
		_start = Time.get_ticks_usec()
	if _frames % int(_settings["frames"]) == 0:
		_hands.hold(_settings["actions"].pick_random())
	_frames += 1
	return _start > 0 and Time.get_ticks_usec() - _start > 1e6 * _settings["seconds"]


func _finalize() -> void:
	print("frames/s ", _frames * 1e6 / (Time.get_ticks_usec() - _start))
