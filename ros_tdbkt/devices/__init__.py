"""Cameras, speech and the arm."""
