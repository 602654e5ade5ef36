"""Snap Circuits: parts on a board, and what they do electrically."""
