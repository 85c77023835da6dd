extends Node

var gold = 10
