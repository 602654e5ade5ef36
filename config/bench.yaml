# One physical bench. `tdbkt calibrate` writes your own copy, which needs only the keys that differ.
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
