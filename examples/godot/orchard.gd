# Catch fruit and dodge wasps. At the stall on the left, Space sells and B buys a bigger basket.
extends Node2D

const Drop = preload("res://drop.tscn")
const KINDS = ["apple", "apple", "apple", "pear", "wasp"]
const LANES = [80, 120, 160, 200, 240]


func _ready():
	randomize()
	Farm.connect("changed", self, "show_score")
	show_score()


func _unhandled_input(event):
	if not $Stall.overlaps_area($Farmer):
		return
	if event.is_action_pressed("ui_accept"):
		Farm.sell()
	elif event is InputEventKey and event.pressed and event.scancode == KEY_B:
		Farm.buy_big_basket()


func _draw():
	draw_rect(Rect2(20, 150, 40, 40), Color.sienna)


func shake_tree():
	var drop = Drop.instance()
	drop.kind = KINDS[randi() % KINDS.size()]
	drop.position.x = LANES[randi() % LANES.size()]
	$Drops.add_child(drop)


func show_score():
	$Score.text = (
		"%d coins   %d hearts   %d of %d fruit"
		% [Farm.coins, Farm.hearts, Farm.carried(), Farm.capacity]
	)
	get_tree().paused = Farm.is_over()
