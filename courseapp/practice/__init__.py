"""Self-paced practice: what is due, what is weak, and what to do next."""
