# The truth in the stand-in controller, in radians and metres in the robot's base frame.
float64[6] joints
string[] parts      # In the tray, in the gripper or on the spot.
float64[] places    # x, y and z of each.
