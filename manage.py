#!/usr/bin/env python
"""The same command as `proofplate`, under the name that Django users reach for."""

import sys

from proofplate.cli import main

if __name__ == "__main__":
    sys.exit(main())
