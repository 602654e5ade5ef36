# What the detector believes is on the board. Covered parts are still listed.
std_msgs/Header header   # The camera frame's.
Part[] parts
bool hand
string[] hidden          # Pegs that cannot be seen.
