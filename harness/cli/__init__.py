"""The `harness` command: arguments and printing only."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from harness.core import notices
from harness.core.errors import InputError
from harness.core.quick_igraph import import_igraph_without_plots

_VERBS = {
    "experiment": "run plan report export",
    "bundles": "bundle verify",
    "reproduce": "reproduce",
    "detect": "detect",
    "score": "score",
    "enrich": "enrich",
    "listing": "list schema",
    "own": "new check",
}
BAD_INPUT, INTERRUPTED = 2, 130


def _show_version(wanted: bool) -> None:
    if wanted:
        print(import_module("harness").__version__)
        raise typer.Exit


def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show it and exit.")
    ] = False,
) -> None:
    """Benchmarks for community detection. Start with: harness run closed_rc75"""


def _app(first_word: str) -> typer.Typer:
    """With only the verb that is asked for, if there is one, since each takes a while to declare."""
    app = typer.Typer(
        callback=_top,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    modules = {verb: module for module, verbs in _VERBS.items() for verb in verbs.split()}
    for verb in [first_word] if first_word in modules else modules:
        functions = vars(import_module(f"{__name__}.{modules[verb]}"))
        app.command(verb)(functions.get(f"{verb}_") or functions[verb])
    return app


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and give its exit status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        _app(arguments[0] if arguments else "")(arguments, prog_name="harness")
    except SystemExit as end:
        if end.code == INTERRUPTED:
            print("\nStopped. What was finished is kept, and an experiment resumes from it.", file=sys.stderr)
        return int(end.code or 0)
    except InputError as error:
        print(f"error: {error}", *filter(None, getattr(error, "__notes__", ())), sep="\n", file=sys.stderr)
    except OSError as error:  # a full disk, or a folder that is read-only
        print(f"error: {InputError(error.strerror or str(error), error.filename)}", file=sys.stderr)
    return BAD_INPUT


def entry_point() -> NoReturn:
    # A scheduler's SIGTERM, or a closed terminal, gets the same orderly stop as Ctrl-C.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    # Importing numba, pandas and matplotlib makes a million lasting objects. Looking among them for
    # garbage, again and again and once more at exit, would take a fifth of a short command's time.
    gc.set_threshold(1_000_000)
    # Arrow's own allocator holds on to what each thread has freed, which adds up in a long run.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    notices.on_compile.append(lambda: notices.tell_of_compiling(lambda text: print(text, file=sys.stderr)))
    import_igraph_without_plots()
    status = main()
    gc.freeze()
    sys.exit(status)
