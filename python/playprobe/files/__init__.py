"""Reads and writes files of any kind, and loses none."""
