"""Makes Ctrl-C end the program, always in the same way.

Python's one KeyboardInterrupt is not enough: a finalizer or an import may swallow it, and a library may turn it into
another error. So the key press is remembered, and the exception is raised again until it gets through.
"""

import _thread
import os
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

STATUS = 130
REPEAT_SECONDS = 0.1
# The time for tidying up. Leaving without it is safe, as a warehouse and an output survive being killed.
GRACE_SECONDS = 5.0

_pressed = False
_not_said_yet = _thread.allocate_lock()


def was_pressed() -> bool:
    return _pressed


@contextmanager
def ending_the_program() -> Iterator[None]:
    """After Ctrl-C this raises KeyboardInterrupt, however its block ends."""
    # A shell starts background jobs deaf to Ctrl-C, and means it.
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        yield
        return
    signal.signal(signal.SIGINT, _interrupt)
    sys.unraisablehook = lambda unraisable: None if _pressed else sys.__unraisablehook__(unraisable)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN if _pressed else lambda *_: _leave_at_once())
        if _pressed:
            raise KeyboardInterrupt


def leave() -> None:
    _say_interrupted()
    sys.exit(STATUS)


def _interrupt(*_: object) -> None:
    global _pressed
    if not _pressed:
        _pressed = True
        _thread.start_new_thread(_insist, ())
    if not _is_tidying_up():
        raise KeyboardInterrupt


def _is_tidying_up() -> bool:
    error = sys.exception()
    while error and not isinstance(error, KeyboardInterrupt):
        error = error.__context__
    return error is not None


def _insist() -> None:
    for _ in range(round(GRACE_SECONDS / REPEAT_SECONDS)):
        time.sleep(REPEAT_SECONDS)
        if signal.getsignal(signal.SIGINT) is _interrupt:
            _thread.interrupt_main()
    _leave_at_once()


def _leave_at_once() -> None:
    _say_interrupted()
    os._exit(STATUS)


def _say_interrupted() -> None:
    if _not_said_yet.acquire(blocking=False):
        with suppress(OSError):
            os.write(2, b"Interrupted.\n")
