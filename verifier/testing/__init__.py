"""An exact oracle for float code: strategies that aim at boundaries, and probes that use them."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from verifier.testing import strategies as strategies
    from verifier.testing.probing import assert_agrees as assert_agrees
    from verifier.testing.probing import probe as probe
else:
    # pytest imports this package for the plugin in every project that has it installed, so nothing is loaded early.
    def __getattr__(name):
        if name in ("assert_agrees", "probe"):
            return getattr(import_module(f"{__name__}.probing"), name)
        if name == "strategies":
            return import_module(f"{__name__}.strategies")
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
