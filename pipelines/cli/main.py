"""The `lifelong` program."""

import atexit
import gc
import io
import logging
import os
import signal
import sys

import click

from lifelong.errors import LifelongError
from pipelines.cli.groups import CommandFolder
from pipelines.cli.terminal import note

# Threaded BLAS sums in an order that depends on the cores; tasks run in parallel instead.
ONE_BLAS_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


class Program(CommandFolder):
    """Prints the library's notes on stderr, and its refusals as one line with status 1."""

    def invoke(self, ctx: click.Context) -> object:
        log, handler = logging.getLogger("lifelong"), _Notes()
        log.setLevel(logging.INFO)
        log.addHandler(handler)
        try:
            return self._flushed(ctx)
        except (LifelongError, MemoryError) as error:
            note(f"Error: {str(error) or 'out of memory'}")
            ctx.exit(1)
        except UnicodeEncodeError:
            note("Error: an argument is not valid UTF-8; check the terminal's encoding")
            ctx.exit(1)
        except BrokenPipeError:
            raise  # the reader has seen enough, and click leaves quietly
        except OSError as error:
            note(f"Error: {error}")
            ctx.exit(1)
        finally:
            log.removeHandler(handler)

    def _flushed(self, ctx: click.Context) -> object:
        """However a command ends, its output leaves while a fault can still be reported."""
        try:
            return super().invoke(ctx)
        finally:
            click.echo(nl=False)


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


@click.group(
    "lifelong",
    cls=Program,
    package="pipelines.cli.commands",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="lifelong")
def program() -> None:
    """Mine topics from product reviews, better with every category that it reads.

    \b
    lifelong ingest phones.csv
    lifelong kb topics phones
    """


def main() -> None:
    os.environ.update(ONE_BLAS_THREAD)
    gc.set_threshold(200_000)  # imports and readers make many objects, and almost no cycles
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        program()
    except SystemExit as stop:
        # Every transaction has unwound, and all output is flushed. Python's own exit would free
        # each module in turn and, after Ctrl-C, wait for a task that still runs.
        if stop.code != 1:
            atexit._run_exitfuncs()
        os._exit(int(stop.code or 0))
