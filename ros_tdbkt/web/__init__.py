"""The tablet page, the virtual board and the operator's console."""
