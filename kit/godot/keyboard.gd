# Presses and releases input actions and keys, as events, so that `_input` sees them too.
extends Reference

var held = []  # Names of input actions, and key codes.

var _events = []


# An input that was already down is let go and pressed again, so each step is a new press.
func hold(inputs):
	release()
	held = inputs
	for input in held:
		_events.append(_event(input, true))


func release():
	for input in held:
		_events.append(_event(input, false))
	held = []


func send_events():
	while _events:
		Input.parse_input_event(_events.pop_front())
	# From Godot 3.5 on events wait in a buffer, which a server build never empties.
	if Input.has_method("flush_buffered_events"):
		Input.call("flush_buffered_events")


func _event(input, pressed):
	var event
	if input is String:
		event = InputEventAction.new()
		event.action = input
	else:
		event = InputEventKey.new()
		event.scancode = input
	event.pressed = pressed
	return event
