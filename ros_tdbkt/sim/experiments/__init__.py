"""The experiments of the TD-BKT paper, and ours."""
