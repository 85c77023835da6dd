"""Plays a game that reads typed commands, knowing it only by what it prints."""
