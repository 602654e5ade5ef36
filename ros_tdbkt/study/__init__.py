"""Running a study and reporting on it."""
