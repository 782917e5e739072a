"""The `turnkeeper` command."""

import gc
import io
import os
import sys
from importlib import import_module

from rules.errors import Refusal
from tracker.cli.arguments import read_arguments
from tracker.faults import reason, report_bug
from tracker.paths import saves_folder


def main() -> None:
    # Starting up makes many objects and no garbage, so collecting would only slow it.
    gc.disable()
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every installed package
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(dispatch(sys.argv[1:]))


def dispatch(words: list[str]) -> int:
    options = read_arguments(words)
    folder = saves_folder(options.saves)
    try:
        module, function = options.handler.split(".")
        handler = getattr(import_module(f"tracker.cli.{module}"), function)
        from tracker.storage.folder import Folder

        if module != "screens":  # the app turns it on once it has drawn itself
            gc.freeze()
            gc.enable()
        status = handler(Folder(folder), options) or 0
        sys.stdout.flush()
        return status
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
    except OSError as error:
        print(f"Cannot go on: {reason(error)}.", file=sys.stderr)
    except Exception as error:
        print(report_bug(folder, error), file=sys.stderr)
    return 1
