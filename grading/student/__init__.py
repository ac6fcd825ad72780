"""What runs in a student's child. It is given the source and the inputs, and is believed about nothing."""
