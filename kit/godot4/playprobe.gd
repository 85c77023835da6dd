# Plays a Godot 4 project for playprobe, one step for each action that it is sent.
#
# Requests are served at the start of a frame, when the last is over and done with. The engine
# stands still while the next request is awaited.
extends SceneTree

const Adapter = preload("adapter.gd")
const Channel = preload("channel.gd")
const ErrorLog = preload("error_log.gd")
const Hands = preload("hands.gd")
const Reflection = preload("reflection.gd")
const Screen = preload("screen.gd")
const Stage = preload("stage.gd")

const PROTOCOL = 1

signal frames_played

var _settings: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://playprobe_settings.json"))
var _adapter := Adapter.new()
var _channel := Channel.new()
var _errors := ErrorLog.new()
var _hands := Hands.new()
var _reflection := Reflection.new(self)
var _screen := Screen.new(self)
var _stage: Stage

var _frames_left := 0
var _is_awaiting := false  # The adapter's `reset` or `step`.
var _returned = null  # What that gave back.
var _first_fault = null  # A script that does not compile says so only once.
var _sent := {}  # The facts, as playprobe knows them.
var _logged := []  # The errors of the last reset or step.


func _initialize() -> void:
	if not _channel.open():
		printerr("playprobe.gd is started by playprobe: run `playprobe doctor` in the project.")
		quit(2)
		return
	await _play(1)
	_stage = Stage.new(self, _settings["statics"])
	_stage.clear()
	_adapter.open(_settings)
	if _adapter.main_scene:
		_stage.keep_assets(_adapter.main_scene)
	_first_fault = _errors.first_fault()
	if _first_fault and _first_fault["function"]:  # The first reset will meet it again.
		_first_fault = null
	var greeting := {
		"playprobe": PROTOCOL,
		"token": OS.get_environment("PLAYPROBE_TOKEN"),
		"actions": _adapter.inputs.keys(),
		"tasks": _adapter.tasks,
		"free_text": true,  # A button is an action that no list has.
		"snapshots": _adapter.has("snapshot"),
		"batches": true,
	}
	if _adapter.mistake:
		greeting["error"] = _adapter.mistake
	_channel.send(greeting)
	await _serve()
	OS.kill(OS.get_process_id())  # Nothing is left to save, and the game might put off quitting.


func _physics_process(_delta: float) -> bool:
	_frames_left -= 1
	var is_stuck := _is_awaiting and _errors.first_fault() != null
	if PlayprobeHooks.has_quit or is_stuck or (_frames_left <= 0 and not _is_awaiting):
		frames_played.emit()
	PlayprobeHooks.frames += 1
	PlayprobeHooks.reads = 0
	return false


func _serve() -> void:
	while true:
		var request = _channel.receive()
		if request == null:
			return
		_errors.skip()
		match request["do"]:
			"reset":
				await _reset(int(request["seed"]))
				_answer(request)
			"restore":
				var saved = Marshalls.base64_to_variant(request["snapshot"])
				await _reset(saved["hooks"]["seed"])
				_restore(saved)
				_answer(request)
			"step":
				await _steps(request)
			"snapshot":
				_channel.send(_snapshot())


# Lets the engine run for `frames`, and for as long as the adapter awaits something.
func _play(frames: int) -> Signal:
	_frames_left = frames
	return frames_played


func _reset(seed_value: int) -> void:
	_is_awaiting = false
	_stage.clear()
	_hands.hold([])
	PlayprobeHooks.has_quit = false
	# What the last episode deferred, or does as it leaves the tree, is not held against this one.
	await _play(2)
	_errors.skip()
	_screen.forget()
	PlayprobeHooks.start_episode(seed_value)
	if not _stage.build(_adapter.main_scene) and not _errors.first_fault():
		_adapter.mistake = "The main scene does not load from %s." % _adapter.main_scene
	_adapter.renew()
	_run_member("reset", [current_scene, seed_value])
	await _play(1)


func _steps(request: Dictionary) -> void:
	var outcome := {}
	for action in request["actions"]:
		if outcome and not action in outcome.get("legal", []):
			return
		PlayprobeHooks.start_step()
		_hands.hold(_adapter.inputs.get(action, []))
		if not _adapter.inputs.has(action) and _screen.buttons.has(action):
			_screen.press(_screen.buttons[action])
		_run_member("step", [current_scene, action])
		if _adapter.frames > 0 or _is_awaiting:
			await _play(_adapter.frames)
		outcome = _answer(request)
		if _sent.get("done") or _sent.get("truncated"):
			return


func _run_member(member: String, arguments: Array) -> void:
	_is_awaiting = true
	_returned = await _adapter.run(member, arguments)
	_is_awaiting = false


func _answer(request: Dictionary) -> Dictionary:
	var calls := PackedStringArray()
	if request.get("traces", true):
		for mark in PlayprobeHooks.ran:
			calls.append(_settings["calls"][mark])
	var outcome := {} if _first_fault or _errors.first_fault() else _state(request)
	var fault = _first_fault if _first_fault else _errors.first_fault()
	if fault:
		_adapter.check_fault(fault)
		if not fault["function"] and request["do"] == "reset":
			_first_fault = fault
		outcome = {"crash": fault.merged({"file": _settings["place"] + fault["file"]}, true)}
	if _adapter.mistake:
		outcome = {"error": _adapter.mistake}
	_channel.send(outcome, calls)
	return outcome


func _state(request: Dictionary) -> Dictionary:
	var scene := current_scene
	if _adapter.has("snapshot"):
		PlayprobeHooks.make_chance_savable()
	var lines := PlayprobeHooks.printed + _screen.look()
	if _returned != null:
		lines += [_returned] if _returned is String else _adapter.names(_returned, "returned text")
	if request["do"] != "restore":
		_logged = _errors.take_errors()
	var legal = _adapter.ask("legal_actions", scene)
	if legal == null:
		legal = _adapter.inputs.keys() + (_screen.buttons.keys() if _adapter.has_buttons else [])
	else:
		legal = _adapter.names(legal, "what `legal_actions` returns")
	var outcome := {"text": "\n".join(lines), "legal": legal, "broken": _adapter.broken(scene, _logged)}
	if request.get("show") == "observation" and _adapter.has("observation"):
		outcome["observation"] = _reflection.flattened({"seen": _adapter.ask("observation", scene)})
	var facts: Dictionary
	if _adapter.has("facts"):
		facts = _reflection.flattened(_adapter.facts(scene))
	else:
		facts = _reflection.facts(scene, _stage.scripts_with_statics())
	if PlayprobeHooks.has_quit:
		facts["done"] = true
	if request["do"] == "step":
		outcome["changes"] = _changes(facts)
	else:
		outcome["facts"] = facts
	_sent = facts
	return outcome


func _changes(facts: Dictionary) -> Dictionary:
	var changes := {}
	var added := 0
	for name in facts:
		var before = _sent.get(name)
		if not is_same(before, facts[name]):
			changes[name] = facts[name]
			added += int(before == null)
	if _sent.size() + added > facts.size():
		for name in _sent:
			if not facts.has(name):
				changes[name] = 0
	return changes


func _snapshot() -> Dictionary:
	var game = _adapter.ask("snapshot", current_scene)
	if _errors.first_fault():
		_adapter.check_fault(_errors.first_fault())
	if _adapter.mistake:
		return {"error": _adapter.mistake}
	if game == null or PlayprobeHooks.has_quit:
		return {"snapshot": null}
	var saved := {"game": game, "hooks": PlayprobeHooks.save(), "held": _hands.held, "logged": _logged}
	return {"snapshot": Marshalls.variant_to_base64(saved)}


func _restore(saved: Dictionary) -> void:
	_hands.hold(saved["held"])
	_run_member("restore", [current_scene, saved["game"]])
	PlayprobeHooks.restore(saved["hooks"])
	_logged = saved["logged"]
	_returned = null
