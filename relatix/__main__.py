"""`python -m relatix`."""

from relatix.cli import main

if __name__ == "__main__":
    main()
