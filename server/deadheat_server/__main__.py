import sys

from deadheat_server.cli import main

sys.exit(main())
