"""A Python prompt on the embedded engine."""

import code
import sys
from collections.abc import Mapping
from types import ModuleType

from lochan.jobs.embedded_runner import report, start


class _Console(code.InteractiveConsole):
    def showtraceback(self) -> None:
        error = sys.exception()
        sys.stdout.flush()
        # Where Ctrl-C happened to land in PySpark is of no use.
        self.write(report(error) if isinstance(error, Exception) else f"{type(error).__name__}\n")


def interact(conf: Mapping[str, str]) -> None:
    names = start(conf)
    # A function that is defined at the prompt must be `__main__`'s, to be pickled as a UDF.
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(names, sql=names["spark"].sql)
    sys.path.insert(0, "")
    banner = ""
    if sys.stdin.isatty():
        import readline
        import rlcompleter

        readline.set_completer(rlcompleter.Completer(vars(main)).complete)
        readline.parse_and_bind("tab: complete")
        banner = "Lochan's embedded engine. The session is `spark`. Ctrl-D leaves."
    else:
        sys.ps1 = sys.ps2 = ""
    console = _Console(vars(main), "<stdin>")
    console.interact(banner, exitmsg="")
    console.push("")  # ends a block that the input left open
