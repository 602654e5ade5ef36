"""Builds the ROS interfaces and runs launch files, with or without the ROS command line."""
