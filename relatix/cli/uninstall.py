"""`relatix uninstall`."""

from relatix.cli.client_options import ClientOption, chosen_clients, print_edits, project_root
from relatix.cli.options import RootOption


def command(client: ClientOption = None, root: RootOption = None) -> None:
    """Undo `relatix install` for this project.

    It takes the server and the instructions out of every client, or only those given with
    --client. The index and the notes stay.

    \b
    Examples:
      relatix uninstall
      relatix uninstall --client cursor
    """
    from relatix.clients.setup import uninstall

    folder = project_root(root)
    edits = uninstall(folder, chosen_clients(client or []))
    print_edits(edits, folder)
    if not edits:
        print("Nothing to remove: Relatix is not set up here.")
