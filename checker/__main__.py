"""`python -m checker` is the `stepcheck` command."""

import sys

from checker.cli import main

sys.exit(main())
