"""One module for each `model` that a figure can declare."""
