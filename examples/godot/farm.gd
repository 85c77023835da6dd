# What the farmer owns, and the rules of trade. An autoload.
extends Node

signal changed

const PRICES = {"apple": 2, "pear": 5}
const FULL_BASKET_BONUS = 3
const BIG_BASKET_COST = 12
const GOAL = 40

var coins = 0
var hearts = 3
var capacity = 3
var basket = {"apple": 0, "pear": 0}


func carried():
	return basket["apple"] + basket["pear"]


func is_over():
	return hearts <= 0 or coins >= GOAL


func pick(kind):
	if carried() < capacity:
		basket[kind] += 1
		emit_signal("changed")


func sting():
	hearts -= 1
	print("A wasp stings you.")
	emit_signal("changed")


func sell():
	if carried() == capacity:
		coins += FULL_BASKET_BONUS
	for kind in basket:
		coins += basket[kind] * PRICES[kind]
		basket[kind] = 0
	emit_signal("changed")


func buy_big_basket():
	if capacity == 3 and coins >= BIG_BASKET_COST:
		coins -= BIG_BASKET_COST
		capacity = 5
		print("You buy the big basket.")
		emit_signal("changed")
