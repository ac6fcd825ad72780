"""Get code from the web process to a worker, and its grade back.

The database is the truth, and a Celery message is only a doorbell. A submission and its `Job` are committed
together, and then the bell is rung. A woken worker claims the best waiting job with a conditional update. The
claim is a lease with a token, and the grade commits only while that token holds.
"""
