extends Node

static var rolls = 0

var price = 3
var apples = 0
var dice = 0
var shimmer = 0.0
var has_saved = FileAccess.file_exists("user://save")


func _process(_delta):
	shimmer = Time.get_ticks_msec() * 0.25
	$Sign.text = "Gold: %d" % Purse.gold


func _input(event):
	if event.is_action_pressed("buy"):
		buy()
	elif event is InputEventKey and event.pressed and event.keycode == KEY_R:
		randomize()
		rolls += 1
		dice = randi() % 1000 + RandomNumberGenerator.new().randi() % 1000
		FileAccess.open("user://save", FileAccess.WRITE).store_8(1)


func buy():
	if Purse.gold >= price:
		Purse.gold -= price
		apples += 1


func sell():
	if apples > 0:
		apples -= 1
		Purse.gold += 2
