"""`relatix ui`: the dashboard."""

import sys
from typing import Annotated

import typer

from relatix.cli.options import DbOption, RootOption


def command(
    port: Annotated[
        int,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            show_default=False,
            help="The port on 127.0.0.1. [default: a free one]",
        ),
    ] = 0,
    browser: Annotated[
        bool, typer.Option("--open", help="Open the page in the default browser.")
    ] = False,
    read_only: Annotated[bool, typer.Option("--read-only", help="Refuse all writes.")] = False,
    root: RootOption = None,
    db: DbOption = None,
) -> None:
    """Explore the graph and its memories in a browser.

    The page is served to this machine only, and needs the token in the printed address.

    \b
    Examples:
      relatix ui --open
      relatix ui --port 8080 --read-only
    """
    import secrets
    import threading
    import webbrowser

    from relatix.operations.catalog import operations
    from relatix.serving.listener import address, listen, serve_http
    from relatix.serving.service import Service
    from relatix.web.app import dashboard
    from relatix.workspace import Workspace

    token = secrets.token_urlsafe(24)
    with (
        listen("127.0.0.1", port) as listener,
        Workspace.open(root=root, db=db, watch=True, create=False) as workspace,
        Service(workspace, operations().values()) as service,
    ):
        url = f"{address(listener)}/?token={token}"
        print(url, flush=True)
        print("The dashboard is at that address. Press Ctrl+C to stop.", file=sys.stderr)
        if browser:
            # A text browser would block here, before there is a server to answer it.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        serve_http(dashboard(service, token, read_only=read_only), listener)
