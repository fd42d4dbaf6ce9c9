"""Makes Ctrl-C stop a long statement. DuckDB's own threads take no notice of it, and Python may be waiting for them."""

import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_open_connections: set["DuckDBPyConnection"] = set()
_shield = threading.Event()


@contextmanager
def interruptible(connection: "DuckDBPyConnection") -> Iterator[None]:
    _open_connections.add(connection)
    try:
        yield
    except BaseException as error:
        # Closing would wait for a statement that is still running.
        connection.interrupt()
        if isinstance(error, RuntimeError) and str(error) == "Query interrupted":
            raise KeyboardInterrupt from None
        raise
    finally:
        _open_connections.discard(connection)


@contextmanager
def shielded() -> Iterator[None]:
    """For what is saved after Ctrl-C, which is repeated until the program has ended."""
    _shield.set()
    try:
        yield
    finally:
        _shield.clear()


def relay_ctrl_c() -> None:
    """For a program to call once, as it takes over the process's wake-up socket."""
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())
    threading.Thread(target=_relay, args=(receiver,), daemon=True).start()


def _relay(receiver: socket.socket) -> None:
    while signals := receiver.recv(16):
        for connection in list(_open_connections) if signal.SIGINT in signals and not _shield.is_set() else ():
            # It may have been closed in the meantime.
            with suppress(Exception):
                connection.interrupt()
