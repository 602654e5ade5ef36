"""The parts of a next-step hint: networks of circuits, and the words for a move."""
