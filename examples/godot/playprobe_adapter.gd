# Tells playprobe which keys to hold, and what to watch.
extends Reference

var actions = {
	"left": "ui_left",
	"right": "ui_right",
	"sell": "ui_accept",
	"buy basket": KEY_B,
	"wait": [],
}
var tasks = ["big_basket", "won"]


func facts(scene):
	return {
		"lane": round(scene.get_node("Farmer").position.x / 40),
		"basket": Farm.basket,
		"coins": Farm.coins,
		"hearts": Farm.hearts,
		"big_basket": Farm.capacity > 3,
		"won": Farm.coins >= Farm.GOAL,
		"done": Farm.is_over(),
	}


func invariants(_scene):
	return {"the fruit fits in the basket": Farm.carried() <= Farm.capacity}
