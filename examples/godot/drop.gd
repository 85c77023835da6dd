# A fruit or a wasp on its way down.
extends Area2D

const SPEED = 180
const GROUND = 200
const COLOURS = {"apple": Color.red, "pear": Color.greenyellow, "wasp": Color.gold}

var kind = "apple"


func _physics_process(delta):
	position.y += SPEED * delta
	if position.y > GROUND:
		queue_free()


func _draw():
	draw_circle(Vector2.ZERO, 6, COLOURS[kind])
