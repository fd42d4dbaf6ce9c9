"""The command line: a file for each command.

Commands import what is slow to load (spaCy, pint, pydantic, numpy, Textual) inside their function, to start quickly.
"""


def main() -> None:
    """Nothing is imported before this, so that Ctrl-C is caught from the start."""
    try:
        from benchsift.cli import ctrl_c

        with ctrl_c.ending_the_program():
            from benchsift.cli.commands import run

            run()
    except KeyboardInterrupt:
        from benchsift.cli.ctrl_c import leave

        leave()
    finally:
        import gc

        # On its way out Python would search all that was loaded for cycles, which takes a twentieth of a question.
        gc.freeze()
