"""`python -m playprobe`."""

from playprobe.cli import main

raise SystemExit(main())
