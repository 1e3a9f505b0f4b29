"""`python -m pytest_verity.cli`, for where the `verity` script is not on the PATH."""

import sys

from pytest_verity.cli import main

sys.exit(main())
