builtin_interfaces/Time stamp   # When it was given.
string session
uint32 number                   # Counts from 1.
uint32 count                    # Tasks in the session.
string id
string prompt
string[] skills
