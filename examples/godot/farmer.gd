# The player, who walks along the ground.
extends Area2D

const SPEED = 240
const LEFT_EDGE = 40
const RIGHT_EDGE = 240


func _physics_process(delta):
	var heading = Input.get_action_strength("ui_right") - Input.get_action_strength("ui_left")
	position.x = clamp(position.x + heading * SPEED * delta, LEFT_EDGE, RIGHT_EDGE)


func _draw():
	draw_rect(Rect2(-12, -10, 24, 20), Color.wheat)


func catch(drop):
	if drop.kind == "wasp":
		Farm.sting()
	else:
		Farm.pick(drop.kind)
	drop.queue_free()
