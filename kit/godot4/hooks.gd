# What the game's rewritten scripts call: the marks of a step, its text, the clock and chance.
class_name PlayprobeHooks
extends RefCounted

const START_OF_2020 = 1577836800

static var ran := {}  # The numbers of the marks, as keys.
static var printed := []
# A game that reads the clock this often in one frame is waiting for it to move.
const READS_OF_A_BUSY_WAIT := 5000

static var frames := 0  # Since the reset.
static var reads := 0  # Of the clock, in this frame.
static var has_quit := false

static var _seed := 0
static var _generators := 0  # How many have been given a seed.
static var _chance := 0  # What the global generator was last seeded with.
static var _timers: Array[SceneTreeTimer] = []


static func start_episode(seed_value: int) -> void:
	restore({"seed": seed_value, "frames": 0, "generators": 0, "chance": seed_value})
	has_quit = false


static func start_step() -> void:
	printed = []
	ran.clear()


# A timer belongs to the tree, and would go on to wake the next episode's autoloads.
static func silence_timers() -> void:
	for each in _timers:
		for connection in each.timeout.get_connections():
			each.timeout.disconnect(connection["callable"])
		each.time_left = 0
	_timers.clear()


static func save() -> Dictionary:
	return {"seed": _seed, "frames": frames, "generators": _generators, "chance": _chance}


static func restore(saved: Dictionary) -> void:
	_seed = saved["seed"]
	frames = saved["frames"]
	reads = 0
	_generators = saved["generators"]
	_chance = saved["chance"]
	seed(_chance)
	start_step()


# The global generator's state cannot be read, so this moves it to one that a seed stands for. If
# nothing was drawn it stays put, or dropping an idle step would change the rest of an episode.
static func make_chance_savable() -> void:
	var next := randi()
	seed(_chance)
	if randi() != next:
		_chance = next
	seed(_chance)


static func mark(number: int) -> bool:
	ran[number] = 0
	return false


static func say(separator: String, values: Array) -> void:
	printed.append(separator.join(values.map(func(value): return str(value))))


static func ignore(_value = null) -> int:
	return OK


static func quit(_status := 0) -> void:
	has_quit = true


static func timer(seconds: float, always := true, in_physics := false, real := false) -> SceneTreeTimer:
	var tree: SceneTree = Engine.get_main_loop()
	_timers.append(tree.create_timer(seconds, always, in_physics, real))
	return _timers[-1]


static func next_seed() -> int:
	_generators += 1
	return _seed + (_generators << 32)


static func generator() -> RandomNumberGenerator:
	var made := RandomNumberGenerator.new()
	made.seed = next_seed()
	return made


static func frame() -> int:
	return frames


static func frame_rate() -> float:
	return Engine.physics_ticks_per_second


static func _read_frames() -> int:
	reads += 1
	if reads > READS_OF_A_BUSY_WAIT:
		reads = 0
		frames += 1
	return frames


static func microseconds() -> int:
	return int(_read_frames() * 1e6 / frame_rate())


static func milliseconds() -> int:
	return int(_read_frames() * 1e3 / frame_rate())


# Games seed their generators with the time, so it has to differ with the seed.
static func unix_seconds() -> float:
	return START_OF_2020 + _seed + _read_frames() / frame_rate()


static func date(_utc := false) -> Dictionary:
	return Time.get_datetime_dict_from_unix_time(int(unix_seconds()))


static func date_text(_utc := false, space := false) -> String:
	return Time.get_datetime_string_from_unix_time(int(unix_seconds()), space)
