"""A package, so that the browser and its server end with these tests."""
