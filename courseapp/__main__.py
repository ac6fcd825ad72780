import sys

from courseapp.cli import main

sys.exit(main())
