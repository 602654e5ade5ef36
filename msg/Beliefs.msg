# The estimator's answer to one step.
string session
uint32 task
uint32 step
float64 time
string[] skills
float64[] beliefs   # The chance that each skill is mastered.
float64[] priors    # What the next task starts from.
