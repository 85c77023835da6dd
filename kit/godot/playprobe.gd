# Plays an unmodified Godot 3 project for playprobe, one step for each action it is sent:
#
#     godot3-server --fixed-fps 60 -s playprobe.gd [--adapter=FILE]
#
# Requests are served at the end of a frame, where a player would see the picture. The engine
# stands still while the next one is awaited.
extends SceneTree

const Adapter = preload("adapter.gd")
const Channel = preload("channel.gd")
const ErrorLog = preload("error_log.gd")
const Hooks = preload("hooks.gd")
const Keyboard = preload("keyboard.gd")
const Scripts = preload("scripts.gd")
const Stage = preload("stage.gd")

const PROTOCOL = 1
# Enough for a clock that follows real time to show it.
const TRIAL_FRAMES = 30

signal frames_played

var _adapter = Adapter.new()
var _channel = Channel.new()
var _errors = ErrorLog.new()
var _hooks = Hooks.new()
var _keyboard = Keyboard.new()
var _scripts = Scripts.new()
var _stage

var _frames_left = 0
var _awaited = null  # The adapter's `reset` or `step`, while that has yielded.
var _returned = null  # What that gave back.
var _ticks = 0  # Physics ticks in this frame.
var _clock_is_fixed = true
var _game_quit = false
var _logged = []  # The errors of the last reset or step.


func _initialize():
	if not _channel.open():
		printerr("playprobe.gd is started by playprobe: `playprobe doctor \"exec:COMMAND\"`.")
		_exit(2)
		return
	_stage = Stage.new(self)
	_stage.clear()
	yield(_play(TRIAL_FRAMES), "frames_played")
	var mistake = _prepare()
	var greeting = {"playprobe": PROTOCOL, "token": OS.get_environment("PLAYPROBE_TOKEN")}
	if mistake:
		printerr(mistake)
		greeting["error"] = mistake
		_channel.send(greeting)
		_exit(2)
		return
	greeting["origin"] = ProjectSettings.globalize_path("res://").trim_suffix("/")
	greeting["batches"] = true
	_adapter.describe(greeting)
	_channel.send(greeting)
	_serve()


func _iteration(_delta):
	_ticks += 1
	_hooks.frames += 1
	_hooks.reads = 0
	# Any earlier, and `is_action_just_pressed` would place the press in the frame before.
	_keyboard.send_events()
	return false


func _idle(_delta):
	_clock_is_fixed = _clock_is_fixed and _ticks == 1
	_ticks = 0
	_frames_left -= 1
	if _game_quit or (_awaited == null and _frames_left <= 0) or (_awaited and _errors.has_fault()):
		# Timers run last in a frame, and only deferred calls follow them.
		var timer = create_timer(-1.0)
		timer.connect("timeout", self, "emit_signal", ["frames_played"], CONNECT_DEFERRED)
	return false


# Hides `SceneTree.quit`, so that a game which quits ends its episode and not the process.
func quit(_exit_code = -1):
	_game_quit = true


# Returns what is wrong with the command, the project or the adapter, or "".
func _prepare():
	if not File.new().file_exists("res://project.godot"):
		return "There is no project.godot in the version's folder. Give Godot `--path FOLDER`."
	if not OS.is_debug_build():
		return "This build of Godot does not report script errors. Use a headless or debug build."
	if not _clock_is_fixed:
		return _clock_mistake()
	var kit = get_script().resource_path.get_base_dir()
	if kit == "res://":
		return "playprobe's scripts lie among the game's. Move them to a folder of their own."
	Engine.set_meta(Hooks.NAME, _hooks)
	_scripts.rewrite_all(_hooks, [kit, _adapter.path])
	_errors.skip()
	var mistake = _adapter.open()
	if not mistake:
		mistake = _stage.prepare(_adapter.main_scene)
		_scripts.repeat_parse_errors()
	return _adapter.blame(_errors.first_fault()) if _errors.has_fault() else mistake


func _clock_mistake():
	var rate = Engine.iterations_per_second
	return "A frame has to be one physics tick. Give Godot `--fixed-fps %d`." % rate


func _serve():
	while true:
		var request = _channel.receive()
		if request == null:
			_exit(0)
			return
		_errors.skip()
		match request.get("do"):
			"reset", "restore":
				var saved = null
				if request["do"] == "restore":
					saved = Marshalls.base64_to_variant(request["snapshot"])
				_end_episode()
				# What the last episode deferred, or does as it leaves the tree, is not held
				# against this one.
				yield(_play(1), "frames_played")
				_start_episode(saved["hooks"]["seed"] if saved else int(request["seed"]))
				yield(_play(1), "frames_played")
				if saved:
					_restore(saved)
				_channel.send(_outcome(request))
			"step":
				var outcome = {}
				for action in request["actions"]:
					if _ends_batch(outcome, action):
						break
					_start_step(action)
					if _adapter.frames > 0 or _awaited:
						yield(_play(_adapter.frames), "frames_played")
					outcome = _outcome(request)
					_channel.send(outcome)
			"snapshot":
				_channel.send(_snapshot())
			_:
				_channel.send({"error": "playprobe.gd does not know the request %s." % request})


# Lets the engine run for `frames`, and for as long as the adapter has yielded.
func _play(frames):
	_frames_left = frames
	return self


func _end_episode():
	_awaited = null
	_stage.clear()
	_keyboard.release()
	_keyboard.send_events()
	_game_quit = false


func _start_episode(seed_value):
	_errors.skip()
	_hooks.start_episode(seed_value)
	_stage.build()
	_await(_adapter.reset(current_scene, seed_value))


func _start_step(action):
	_hooks.start_step()
	_keyboard.hold(_adapter.inputs_of(action))
	_await(_adapter.step(current_scene, action))


func _await(result):
	_returned = null
	if result is GDScriptFunctionState:
		_awaited = result
		result.connect("completed", self, "_on_adapter_returned")
	else:
		_returned = result


func _on_adapter_returned(result = null):
	_awaited = null
	_returned = result


func _ends_batch(outcome, next_action):
	if outcome.empty():
		return false
	var facts = outcome.get("facts")
	if facts == null or facts.get("done") or facts.get("truncated"):
		return true
	return outcome.has("legal") and not next_action in outcome["legal"]


func _outcome(request):
	if _adapter.has_snapshots:
		_hooks.make_chance_savable()
	var outcome = {"calls": _hooks.calls()}
	var text = _hooks.printed + _adapter.lines_of(_returned)
	if text:
		outcome["text"] = PoolStringArray(text).join("\n")
	var fault = _errors.first_fault()
	if not fault:
		_adapter.report(current_scene, request.get("show") == "observation", outcome)
		fault = _errors.first_fault()
	if fault:
		_scripts.locate(fault, outcome["calls"])
		# A game that does not compile cannot be played at all, as if Python could not import it.
		if _adapter.owns(fault) or (fault["function"] == "" and request["do"] == "reset"):
			return {"error": _adapter.blame(fault)}
		return {"crash": fault, "calls": outcome["calls"]}
	if _adapter.mistake or not _clock_is_fixed:
		return {"error": _adapter.mistake if _adapter.mistake else _clock_mistake()}
	if _game_quit:
		outcome["facts"]["done"] = true
	# A game plays on after these, so one that both versions have must not hide what follows it.
	var errors = _errors.take_errors()
	if request["do"] != "restore":
		_logged = errors
	for error in _logged:
		if not _adapter.ignores(error):
			outcome["broken"] = outcome.get("broken", []) + ["no error `%s`" % error]
	return outcome


func _snapshot():
	var game = _adapter.snapshot(current_scene)
	var fault = _errors.first_fault()
	if fault or _adapter.mistake:
		return {"error": _adapter.blame(fault) if fault else _adapter.mistake}
	if game == null or _game_quit:
		return {"snapshot": null}
	var saved = {"game": game, "hooks": _hooks.save(), "held": _keyboard.held, "logged": _logged}
	return {"snapshot": Marshalls.variant_to_base64(saved)}


func _restore(saved):
	_keyboard.hold(saved["held"])
	_keyboard.send_events()
	_adapter.restore(current_scene, saved["game"])
	_hooks.restore(saved["hooks"])
	_logged = saved["logged"]
	_returned = null


func _exit(status):
	if _stage:
		_stage.close()
	# The engine would free the hooks after their script, and crash.
	Engine.set_meta(Hooks.NAME, null)
	.quit(status)
