"""Strategy tracing (Kantharaju et al.): how a learner goes about a problem, and what that says of skills.

Only `training` and `comparison` import scikit-learn, so a live tutor does without it.
"""
