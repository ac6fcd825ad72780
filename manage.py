#!/usr/bin/env python3
"""The same commands as the installed `fitmark`."""

import sys

from courseapp.cli import main

if __name__ == "__main__":
    sys.exit(main())
