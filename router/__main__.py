"""`python -m router` is `sm`."""

from router.cli import main

if __name__ == "__main__":
    main()
