"""Pictures for commands that take `--plot FILE`."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from mtqe_plugin.errors import ConfigError
from mtqe_plugin.files import atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_KINDS = (".png", ".svg", ".pdf")


def require_plottable(path: Path) -> None:
    """For the start of a command, so that no long run ends without its picture."""
    if path.suffix.lower() not in _KINDS:
        raise ConfigError(f"a plot's name must end in {', '.join(_KINDS)}", path)
    if not path.parent.is_dir():
        raise ConfigError("cannot be written: its folder does not exist", path)
    if not find_spec("matplotlib"):
        raise ConfigError("a plot needs matplotlib; install mtqe with its 'plot' extra")


@contextmanager
def figure(path: Path, width: float, height: float) -> Iterator["Figure"]:
    """A figure of that many inches, which is saved when the block ends."""
    require_plottable(path)

    import matplotlib
    from matplotlib.figure import Figure

    # A system's name may hold dollar signs.
    with matplotlib.rc_context({"text.parse_math": False}):
        drawing = Figure(figsize=(width, height), dpi=150, layout="constrained")
        yield drawing
        with atomically(path) as partial:
            drawing.savefig(partial, format=path.suffix[1:].lower())
