"""Draws benches, parts and hands, for the simulated camera and for training."""
