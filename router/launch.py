"""The script that the host runs: python -I -S launch.py PACKAGE_FOLDERS TASK [ARGUMENT ...]

-I keeps a project's own json.py or router/ from being imported. -S skips the slow search for
packages, so `sm init` writes their folders into the command. Python compiles this file on every run.
"""

import os
import sys

if __name__ == "__main__":
    sys.path += sys.argv[1].split(os.pathsep)
    if sys.argv[2] == "refresh":
        from router.hook.refresh import main
    elif sys.argv[2] == "serve":
        from router.hook.server import main
    else:
        from router.hook.main import main
    main(sys.argv[3:])
