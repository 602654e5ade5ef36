# Where the session stands, and what the tutor has dealt with so far.
uint8 WAITING=0
uint8 RUNNING=1
uint8 ENDED=2

builtin_interfaces/Time stamp
string session
uint8 phase
uint32 task
uint32 steps
builtin_interfaces/Time board_stamp   # Of the latest board.
uint32 presses
bool busy       # A task or a step's beliefs are still to come.
bool speaking
bool handing_over
bool paused
bool no_arm       # The session's condition or settings leave the arm out.
string test       # `pre` or `post`, during one.
string question   # Its question, by the name in tests.yaml.
string log        # The event log's path, on the tutor's machine.
uint32 spoken     # The `id` of the utterance that the robot finished last, or 0.
