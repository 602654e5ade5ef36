"""A UR controller and gripper on loopback, for the real ur-rtde clients. It runs no URScript."""
