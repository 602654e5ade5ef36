bool enabled
string trouble    # Why it is not.
string[] stock    # The parts in the tray, one entry for each.
