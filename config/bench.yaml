# One physical bench. `tdbkt calibrate` and `tdbkt teach` write your own copy, which needs only the keys that differ.
format: 1

camera:
  source: ""              # kinect, kinect:1, webcam, webcam:1, a photo or a video; empty if a ROS driver publishes
  compressed: false       # read that driver's camera/image_raw/compressed
  exposure_us: 16670      # Kinect only; 20000 avoids flicker on 50 Hz mains
  white_balance_k: 4500   # Kinect only

# In the camera's pixels.
view:
  corners: ""             # pegs A1, A10, G10 and G1: "X,Y X,Y X,Y X,Y"; if empty, found at start-up
  strip: ""               # the ends of the green strip, if there is one: "X,Y X,Y"
  spot: ""                # the middle of the hand-over spot, if it is to be watched: "X,Y"
  size: ""                # of the images that these were measured in: "1920x1080"; others are refused

arm:
  gripper: robotiq        # or tool_output (closed while tool output 0 is high), or tool_output_with_sensor
  tool_length_mm: 160     # from the flange to the closed fingertips
  speed_mm_s: 250         # of the fastest point of the arm; 250 at most
  joint_limits_deg: [[-360, 360], [-360, 360], [-165, 165], [-360, 360], [-360, 360], [-360, 360]]
  give: set_down          # on the spot; or hold_out above it, and let go on a pull
  pull_newtons: 8
  idle: true              # glance at the base, the tray and the learner between hand-overs
  idle_pause_sec: [3, 8]
  stale_view_sec: 0.3     # with no new frame for this long, the spot counts as blocked

# Taught by `tdbkt teach`. Places are [x, y, z] in mm in the robot's base frame; poses are joints in degrees.
poses:
  pegs: null              # the places of A1, A10, G10 and G1
  lens: null              # the camera's place
  edge: null              # two places on the line that the arm never crosses towards the learner
  slots: {}               # for each part, a pose for each copy in the tray
  spot: null              # the pose that sets a part down
  home: null              # the pose at rest
  workspace: null         # the lowest and highest corners of the box that the arm stays in
