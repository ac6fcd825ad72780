"""What students do: attempts, submissions and their grades. These are appended, never overwritten."""
