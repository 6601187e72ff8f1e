"""`python -m cistell`."""

from cistell.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
