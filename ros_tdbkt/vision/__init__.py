"""From a camera image to a board."""
