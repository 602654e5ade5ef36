"""Simulated learners, and sessions with them."""
