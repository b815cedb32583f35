"""The `relatix` command. Each subcommand is a module of this package, imported when it is run."""


def main() -> None:
    # Worker processes import this package again, and must not pay for typer.
    from relatix.cli.app import run

    run()
