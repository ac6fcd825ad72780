"""People: students, instructors, and guests, who are known only by their device."""
