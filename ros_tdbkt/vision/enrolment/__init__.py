"""Adapts the detector to one lab's kit and light."""
