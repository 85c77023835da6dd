# Presses and releases input actions, keys and the mouse, as events, so that `_input` sees them too.
extends RefCounted

# Names of input actions, key codes or their names such as "KEY_A", and places to click.
var held := []


static func is_input(input: Variant) -> bool:
	if input is String and input.begins_with("KEY_") and not InputMap.has_action(input):
		return true
	return input is int or input is Vector2 or (input is String and InputMap.has_action(input))


# An input that was already down is let go and pressed again, so each step is a new press.
func hold(inputs: Array) -> void:
	for input in held:
		Input.parse_input_event(_event(input, false))
	held = inputs
	for input in held:
		if input is Vector2:
			Input.parse_input_event(_placed(InputEventMouseMotion.new(), input))
		Input.parse_input_event(_event(input, true))
	Input.flush_buffered_events()


func _event(input: Variant, pressed: bool) -> InputEvent:
	var event: InputEvent
	if input is Vector2:
		event = _placed(InputEventMouseButton.new(), input)
		event.button_index = MOUSE_BUTTON_LEFT
	elif input is String and InputMap.has_action(input):
		event = _event_of_action(input)
	else:
		event = InputEventKey.new()
		var code: int = input if input is int else _code_of(input)
		event.keycode = code
		event.physical_keycode = code
	event.pressed = pressed
	return event


# Its key if it has one, since a button's shortcut heeds nothing else.
func _event_of_action(action: String) -> InputEvent:
	for bound in InputMap.action_get_events(action):
		if bound is InputEventKey:
			var key: InputEventKey = bound.duplicate()
			key.keycode = key.keycode if key.keycode else key.physical_keycode
			key.physical_keycode = key.physical_keycode if key.physical_keycode else key.keycode
			key.device = maxi(key.device, 0)
			return key
	var event := InputEventAction.new()
	event.action = action
	return event


func _code_of(constant: String) -> int:
	return OS.find_keycode_from_string(constant.trim_prefix("KEY_").replace("_", " "))


# `share` is of the window's size.
func _placed(event: InputEventMouse, share: Vector2) -> InputEventMouse:
	event.position = share * Vector2(Engine.get_main_loop().root.size)
	event.global_position = event.position
	return event
