"""Grade code against a reference fit. All of this runs in the supervisor, and none of it in a sandbox.

1. **Draw** (`authors`): the author's file, in a sandbox of its own, yields inputs and expected values.
2. **Run** (`trial`): the student's child gets the source and the inputs, and nothing more.
3. **Judge** (`marking`, `judge`): its values are compared out here, where it cannot reach.
4. **Explain** (`judge`, `patterns`, `failures`, `hints`): a miss gets a reason, a case and a plot.
"""
