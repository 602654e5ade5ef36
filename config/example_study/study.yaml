# A study. With this file in your configuration directory, every session belongs to it.
# docs/study.md describes each key.
format: 1

name: Does the arm help?
seed: 2024                 # fixes the order of the conditions
per_block: 2               # participants of each condition in a block
tests: true                # a pre-test and a post-test, from tests.yaml
keep_images: false         # true saves the camera's picture whenever the board changes

tasks: 10
task_limit_sec: 600
tutoring_limit_sec: 1800

conditions:
  arm:
    tracer: tdbkt          # or filter, t-bkt, i-bkt, e-bkt
    help: full             # or on_request, none
    next_step: true        # false leaves out the last rung of help
    strategy: ignore       # or watch, respond
    task_policy: difficulty  # or random, fixed, information
    embodiment: arm        # or voice, screen
  voice:
    tracer: tdbkt
    help: full
    next_step: true
    strategy: ignore
    task_policy: difficulty
    embodiment: voice
