builtin_interfaces/Time stamp   # When the tutor decided to say it.
string text
bool urgent    # Cuts in on other speech.
string kind    # As in the event log: prompt, question, hint, warning and so on.
string skill
string part
bool silent    # A caption only.
