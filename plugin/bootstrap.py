"""What the plugin's launchers run: python -I -S -Xutf8 bootstrap.py serve|detach|build"""

import os
import sys

if __name__ == "__main__":
    sys.path.append(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    # The first prompt waits for the server, so it does not load what only a build needs.
    if sys.argv[1] == "serve":
        from plugin.serving import serve as main
    elif sys.argv[1] == "detach":
        from plugin.building import detach as main
    else:
        from plugin.building import build as main
    main()
