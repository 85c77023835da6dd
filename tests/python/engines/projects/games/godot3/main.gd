extends Node

var price = 3
var apples = 0
var dice = 0
var shimmer = 0.0
var has_saved = File.new().file_exists("user://save")


func _process(_delta):
	shimmer = OS.get_ticks_msec() * 0.25
	$Sign.text = "Gold: %d" % Purse.gold


func _input(event):
	if event.is_action_pressed("buy"):
		buy()
	elif event is InputEventKey and event.pressed and event.scancode == KEY_R:
		randomize()
		dice = randi() % 1000
		File.new().open("user://save", File.WRITE)


func buy():
	if Purse.gold >= price:
		Purse.gold -= price
		apples += 1


func sell():
	if apples > 0:
		apples -= 1
		Purse.gold += 2
