"""Trains the detector. Only this package imports PyTorch."""
