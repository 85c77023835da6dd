"""Godot projects."""
