"""Start a course, copy one for a new term, change its settings, or delete one that was a mistake."""
