# What the game's rewritten scripts call: the trace of a step, its text, the clock and chance.
extends Reference

# The key in `Engine`'s metadata, which even a static function can reach.
const NAME = "playprobe"
const START_OF_2020 = 1577836800

# A game that reads the clock this often in one frame is waiting for it to move.
const READS_OF_A_BUSY_WAIT = 5000

var frames = 0  # Since the reset.
var reads = 0  # Of the clock, in this frame.
var printed = []

var _seed = 0
var _generators = 0  # How many have asked to be randomized.
var _chance = 0  # What the global generator was last seeded with.

var _functions = []  # [file, name], by number.
# A step runs the same functions in every frame, so calls are merged into a tree. A node is
# [function, lines as keys, nodes by function].
var _root = [-1, {}, {}]
var _open = []  # The nodes of the calls that may still be running, outermost first.
var _guards = []  # For each, the id of an object that dies when the call returns.


func start_episode(seed_value):
	restore({"seed": seed_value, "frames": 0, "generators": 0, "chance": seed_value})


func start_step():
	printed = []
	_root = [-1, {}, {}]
	_open.clear()
	_guards.clear()


func save():
	return {"seed": _seed, "frames": frames, "generators": _generators, "chance": _chance}


func restore(saved):
	_seed = saved["seed"]
	frames = saved["frames"]
	reads = 0
	_generators = saved["generators"]
	_chance = saved["chance"]
	seed(_chance)
	start_step()


# The global generator's state cannot be read, so this moves it to one that a seed stands for. If
# nothing was drawn it stays put, or dropping an idle step would change the rest of an episode.
func make_chance_savable():
	var next = randi()
	seed(_chance)
	if randi() != next:
		_chance = next
	seed(_chance)


func number_function(file, name):
	_functions.append([file, name])
	return _functions.size() - 1


# Returns where the call notes its lines. `guard` is a local of the caller: watching it die catches
# every way out of a function, errors too, with no code at any of them.
func enter(function, guard):
	while _guards and instance_from_id(_guards[-1]) == null:
		_guards.pop_back()
		_open.pop_back()
	var id = guard.get_instance_id()
	var node = _open[-1] if _open else _root
	if node[0] != function:
		if not node[2].has(function):
			node[2][function] = [function, {}, {}]
		node = node[2][function]
	elif _guards[-1] == id:
		return node[1]
	_open.append(node)
	_guards.append(id)
	return node[1]


# For a function that is about to yield, whose locals live on. It has just called `enter`.
func leave():
	_guards.pop_back()
	_open.pop_back()


# The step's trace, as the protocol's `calls`.
func calls():
	var found = []
	_list(_root, 0, found)
	return found


func _list(parent, depth, found):
	for node in parent[2].values():
		var function = _functions[node[0]]
		found.append([depth, function[0], function[1], node[1].keys()])
		_list(node, depth + 1, found)


func say(separator, values):
	var words = PoolStringArray()
	for value in values:
		words.append(str(value))
	printed.append(words.join(separator))


func ignore(_value = null):
	pass


func next_seed():
	_generators += 1
	return _seed + (_generators << 32)


func microseconds():
	reads += 1
	if reads > READS_OF_A_BUSY_WAIT:
		reads = 0
		frames += 1
	return frames * 1000000 / Engine.iterations_per_second


func unix_milliseconds():
	# Games seed their generators with the time, so it has to differ with the seed.
	return (START_OF_2020 + _seed) * 1000 + microseconds() / 1000
