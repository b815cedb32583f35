"""The `relatix` command. Each subcommand is a module of this package, imported when it is run."""

import gc


def main() -> None:
    # Most of what a command allocates lives until exit, so looking for garbage is wasted time.
    gc.set_threshold(50_000)
    # Worker processes import this package again, and must not pay for typer.
    from relatix.cli.app import run

    try:
        run()
    finally:
        gc.freeze()  # Spares the collections that Python makes as it exits.
