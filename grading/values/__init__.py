"""Plain data: how it crosses the sandbox's wall, and how it is compared and shown."""
