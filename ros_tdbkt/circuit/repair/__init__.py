"""Finds safe moves that turn a learner's own board into one that meets a goal."""
