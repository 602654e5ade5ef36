# What the detector believes is on the board. Covered parts are still listed.
std_msgs/Header header   # The camera frame's.
Part[] parts
bool hand
string[] hidden          # Pegs that cannot be seen.
string[] unknown         # Pegs that hold a jumper lead, or the middle of a part from another kit.
bool spot_clear          # The hand-over spot is watched, in view, and has no hand in it.
