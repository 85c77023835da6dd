"""Runs stored scenarios, and judges and repairs them."""
