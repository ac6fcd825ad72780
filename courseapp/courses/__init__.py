"""Published courses, with their lessons and the immutable versions of their exercises."""
