# Builds and tests on a stock ROS 2 Jazzy. This workflow has not been run yet.
name: Jazzy

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: ros:jazzy-ros-base
      options: --shm-size 2g  # Camera frames pass through it.
    env:
      ROS_AUTOMATIC_DISCOVERY_RANGE: LOCALHOST
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          path: src/ros_tdbkt
      - name: Install the dependencies
        run: |
          apt-get update
          rosdep update --rosdistro jazzy
          rosdep install --from-paths src --ignore-src --rosdistro jazzy -y
          source /opt/ros/jazzy/setup.bash
          src/ros_tdbkt/scripts/tdbkt validate
      - name: Build, test and run the demo
        run: |
          source /opt/ros/jazzy/setup.bash
          source src/ros_tdbkt/.venv-jazzy/bin/activate
          colcon build
          colcon test --return-code-on-test-failure --event-handlers console_direct+
          source install/setup.bash
          tdbkt demo --headless --tasks 1 --speed 20
