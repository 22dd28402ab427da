"""The `graph-engine` command. It imports little, so that Ctrl-C is handled from its first moments."""

import atexit
import gc
import sys


def main(arguments: list[str] | None = None) -> None:
    """Run the command with these words. It ends by raising `SystemExit` with the exit status."""
    try:
        from graph_engine.cli.streams import guarded_streams

        if arguments is None:
            _collect_less()
        with guarded_streams(own_process=arguments is None):
            from graph_engine.cli.app import dispatch

            dispatch(sys.argv[1:] if arguments is None else arguments)
    except BaseException as error:
        if isinstance(error, SystemExit) or not _is_interrupt(error):
            raise
        raise SystemExit(130) from None


def _is_interrupt(error: BaseException | None) -> bool:
    """Ctrl-C in the middle of an import can come out as another error."""
    return error is not None and (isinstance(error, KeyboardInterrupt) or _is_interrupt(error.__context__))


def _collect_less() -> None:
    """By default the collector walks the libraries' objects again and again, and once more at the exit."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
