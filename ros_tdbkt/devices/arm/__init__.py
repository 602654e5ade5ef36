"""The UR5e: its geometry, what it may do, and the link to its controller."""
