# How the tutor behaves. Your own tutor.yaml needs only the keys that you change.
format: 1

tracing:
  tracer: tdbkt            # or filter, t-bkt, i-bkt, e-bkt
  step_sec: 1              # between tracer steps, whatever the camera's rate
  window: 10               # steps that TD-BKT averages
  sensor_error: 0.1        # the filter's chance that an observation is wrong
  filter: {}               # its other settings are in docs/tracing.md

flow:
  tasks: 10                # in a session
  task_policy: difficulty  # or random, fixed (the order of tasks.yaml), information
  ideal_rating: 5          # `difficulty` gives the task rated nearest this
  task_limit_sec: 600      # then the tutor moves on
  clear_view_wait_sec: 5   # after Finish, for the learner's hands to leave
  double_press_sec: 3      # presses closer together than this are one press
  presses_before_skip: 2   # unsolved presses before the tutor offers to move on
  stale_sec: 2             # a board older than this is a missing observation
  hand_over: true          # false, or a robot with no arm, describes the part instead
  voice: true              # false shows captions only
  help: full               # or on_request (when the tablet's Help is pressed), or none
  next_step: true          # as the last help, say which part to move
  strategy: ignore         # or watch (shown and logged), or respond (to trial and error)
  tutoring_limit_sec: null # for all the tasks together

pacing:
  help_below: 0.35         # help with a skill not yet shown once its belief is below this,
  patience: 1.5            # or after this many times its attempt_time
  praise_below: 0.9        # praise a skill shown unaided only if its prior is below this
  help_gap_sec: 15         # of silence before help
  remark_gap_sec: 8        # of silence before praise or a word on a wrong part
  still_sec: 10            # that the board must lie unchanged before help,
  building_sec: 60         # unless the tutor has been silent for this long
  rework_sec: 30           # to put back what was lifted, before help with it
  wrong_part_sec: 6        # that a wrong part lies on the board before the tutor says so
  tidy_sec: 45             # to clear away the last task's parts
  warning_gap_sec: 20      # before a hazard is warned of again; doubles each time
  unseen_sec: 30           # without a clear view before the tutor says so
  guessing_above: 0.7      # the classifier's chance of trial and error, for the tutor to respond
  predict_gap_sec: 90      # before it asks again for a prediction

voice:
  name: en                 # see `espeak-ng --voices`
  words_per_minute: 160

# $name and $look come from kit.yaml. docs/tutor.md says how to reword the next steps.
phrases:
  welcome: Hello! Let's build some circuits. Press Finish whenever you think a task is done.
  goodbye: That was the last task. Thank you for building with me!
  solved: You did it! That circuit works.
  skipped: That was a tricky one. Let's leave it there.
  out_of_time: We have spent a good while on this one. Let's leave it there.
  not_yet: Not quite yet.
  offer_skip: If you are stuck, press Finish and we will move on.
  no_help: I can't help with this one. Do what you think is best.
  press_finish: Take a look at your circuit. If you are happy with it, press Finish.
  cannot_see: I can't see the whole board. Please keep it clear for a moment.
  unknown_part: There is something on the board that I don't know, so I can't judge it. Please take it off.
  predict: Before you try anything else, make a prediction. What will your next move change, and why?
  hand_over: Here is the $name. See if you can find a place for it.
  here_is: Here is the $name.
  name_part: You need the $name. It is $look.
  wrong_part: You won't need the $name for this task.
  missing_part: The $name is not on the board yet.
  short_circuit:
    Stop! That is a short circuit, and it can make the battery hot. Take the battery off the board.
  led_unprotected:
    Careful! The LED can get too much current like that. Take the battery off until the LED is protected.
  find_short:
    Look for a path from where the battery's plus end goes to its minus end, with only wires and switches on it.
  protect_led: All of the LED's current has to pass through something that holds it back. Is there a way around?
  battery_back: That is safe now. You can put the battery back.
  never_works: The $name is not getting the current it needs. Follow the path through it with your finger.
  stays_on: The $name is on when it should be off. Can the current find a way around a switch?
  goes_off: The $name is off when it should be on. Look at what lies in the current's way.
  ignores_light: The $name does the same in the dark as in the light. The current has to pass through the sensor.
  resistor_bypassed: The current reaches the $name without passing through the resistor.
