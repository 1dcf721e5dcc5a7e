import sys

from proofplate.cli import main

sys.exit(main())
