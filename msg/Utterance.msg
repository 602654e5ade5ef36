builtin_interfaces/Time stamp   # When the tutor decided to say it.
string text
bool urgent    # Cuts in on other speech.
string kind    # As in the event log: prompt, question, hint, warning and so on.
string skill
string part
Part[] after   # The board once a `next_step` is taken.
bool silent    # A caption only.
uint32 id      # Of its `help` line in the event log.
