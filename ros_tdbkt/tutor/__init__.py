"""The curriculum, and the decisions of a tutoring session."""
