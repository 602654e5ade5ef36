string part              # Such as D1 or W3.
string[] pegs            # Every snap, A1 to G10, with + first.
float32 confidence 1.0   # From 0 to 1, when it was last seen.
