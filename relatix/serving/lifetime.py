"""Ending a server together with the program that started it."""

import os
import signal
import sys
import threading
import time

# Taken before the slow imports, during which the parent may already die.
_PARENT = os.getppid()
_POLL_SECONDS = 0.5


def end_with_parent() -> None:
    def follow() -> None:
        while os.getppid() == _PARENT:
            time.sleep(_POLL_SECONDS)
        # Nobody waits for a reply, and the stores are built to outlast a kill at any moment.
        os._exit(0)

    threading.Thread(target=follow, name="parent", daemon=True).start()


def is_detached() -> bool:
    """Whether it was started to outlive its parent: by `nohup`, `setsid`, or `&` in a script."""
    if sys.platform == "win32":
        return False
    handlers = map(signal.getsignal, (signal.SIGHUP, signal.SIGINT))
    return signal.SIG_IGN in handlers or os.getsid(0) == os.getpid()
