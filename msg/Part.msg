string part     # Such as D1 or W3.
string[] pegs   # Every snap, A1 to G10, with + first.
