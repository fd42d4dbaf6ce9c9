"""The list of commands, and what becomes of their faults."""

import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from benchsift.cli import ctrl_c
from benchsift.cli.answering import compare, estimate, query, speeds
from benchsift.cli.jobs import EXAMPLES, JOBS
from benchsift.cli.output import discard, prepare_streams, say
from benchsift.cli.proofreader import proofread
from benchsift.cli.publishing import export, report, site
from benchsift.cli.questions import Question
from benchsift.cli.reading import extract, forget, ingest
from benchsift.cli.reviewing import accept, add, correct, decisions, explain, merge, reject, review, undo
from benchsift.cli.teaching import evaluate, names
from benchsift.warehouse.errors import BenchsiftError
from benchsift.warehouse.interrupts import relay_ctrl_c

# These lose nothing when the reader of their output has seen enough. Any other may not have stored its work yet.
ONLY_PRINTING = {
    "compare", "decisions", "estimate", "evaluate", "explain", "export", "extract", "names", "query", "report",
    "review", "speeds",
}  # fmt: skip


class Commands(TyperGroup):
    """Lists the commands by job, and turns the faults of each into a message and an exit status."""

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if command := super().get_command(ctx, cmd_name):
            command.epilog = f"\b\nExample: {EXAMPLES[cmd_name]}"
        return command

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, EXAMPLES)) + 2
        for job, examples in JOBS.items():
            with formatter.section(job):
                for name, example in examples.items():
                    summary = self.commands[name].get_short_help_str(limit=100)
                    formatter.write(f"  {name:{width}}{summary}\n  {'':{width}}$ {example}\n")

    def invoke(self, ctx: Any) -> Any:
        try:
            try:
                return super().invoke(ctx)
            finally:
                _flush_stdout()
        except (BenchsiftError, OSError, MemoryError) as error:
            if isinstance(error, BrokenPipeError) and ctx.invoked_subcommand in ONLY_PRINTING:
                raise typer.Exit(0) from None
            if not ctrl_c.was_pressed():
                say(f"Error: {_cause(error)}")
            raise typer.Exit(1) from None
        except KeyboardInterrupt:
            raise typer.Exit(ctrl_c.STATUS) from None


def _flush_stdout() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        discard(sys.stdout)
        raise


def _cause(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error)
    return "There is not enough memory." if isinstance(error, MemoryError) else str(error)


app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"benchsift {version('benchsift')}")
        raise typer.Exit


@app.callback()
def _benchsift(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Turn posts about local LLM speeds into rows that SQL can query."""


app.command()(ingest.ingest)
app.command()(extract.extract)
app.command()(forget.forget)
app.command()(query.query)
app.command(cls=Question)(review.review)
app.command(cls=Question)(proofread.proofread)
app.command()(explain.explain)
app.command()(accept.accept)
app.command()(reject.reject)
app.command()(correct.correct)
app.command()(merge.merge)
app.command()(add.add)
app.command()(undo.undo)
app.add_typer(decisions.app, name="decisions")
app.add_typer(names.app, name="names")
app.command()(evaluate.evaluate)
app.command(cls=Question)(estimate.estimate)
app.command(cls=Question)(speeds.speeds)
app.command(cls=Question)(compare.compare)
app.command(cls=Question)(export.export)
app.command()(site.site)
app.command(cls=Question)(report.report)


def run() -> None:
    prepare_streams()
    relay_ctrl_c()
    app(prog_name="benchsift")
