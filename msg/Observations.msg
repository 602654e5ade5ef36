# One tracer step. Nothing here is particular to circuits.
int8 MISSING=-1

string session
uint32 task         # A new number starts a new task.
uint32 step         # Counts from 0, through the whole session.
float64 time        # Seconds since the session began.
float64 task_time   # Seconds since the task began, less pauses.
string[] skills
int8[] shown        # For each skill: 1, 0 or MISSING.
string[] finished   # Skills whose prior this step updates.
string[] helped     # Skills helped since the last step.
bool active         # The learner was building, not only thinking.
bool guessing       # They were working by trial and error.
string config       # Optional, in step 0: JSON with `skills` and `tutor.tracing`, to trace this session by.
