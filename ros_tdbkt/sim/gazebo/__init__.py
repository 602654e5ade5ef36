"""The simulated bench in Gazebo, which runs in an environment of its own."""
