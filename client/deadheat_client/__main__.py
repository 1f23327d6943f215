import sys

from deadheat_client.cli import main

sys.exit(main())
