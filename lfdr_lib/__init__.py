"""The local false discovery rate: what it is, how to compute it, and how a wrong null moves it.

The names in `public.py` are all imported from here. They load when the first is used, so that a
figure in the browser waits only for the modules that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from .version import __version__ as __version__

if TYPE_CHECKING:
    from .public import *  # noqa: F403
else:

    def _loaded() -> dict[str, object]:
        public = import_module(".public", __name__)
        for name in "__all__", *public.__all__:
            globals().setdefault(name, getattr(public, name))
        return globals()

    def __getattr__(name: str) -> object:
        if name not in _loaded():
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return list(_loaded())
