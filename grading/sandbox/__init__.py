"""Run Python that nobody trusts.

Three kinds of process take part:

- The **supervisor** is the caller's own process (`pool`, `child`, `usage`). It alone holds jobs and results,
  and it alone says how a run ended.
- A **warm parent** (`parent`) is a fresh interpreter with the libraries imported and an environment that
  holds nothing of the caller's. A fork inherits memory, so it is never sent a job. It forks ahead of need.
- A **child** confines itself (`confine`), says that it is ready, and only then reads its job. Three pipes
  join it to the supervisor: requests, replies, and whatever it prints. It serves one run and is killed.
"""
