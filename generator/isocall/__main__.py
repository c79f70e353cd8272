import sys

from isocall.cli import main

sys.exit(main())
