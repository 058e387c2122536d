"""Step-by-step derivations of machine learning formulas, checked by a small kernel."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

# Python started in a clone imports this folder, and there steps/ lies beside it, not inside.
if not os.path.isdir(os.path.join(__path__[0], "steps")):
    __path__.append(os.path.dirname(__path__[0]))

__all__ = [
    "Derivation",
    "DeriveError",
    "Proof",
    "Status",
    "Verdict",
    "__version__",
    "check",
    "prove",
    "run",
    "step",
    "verify",
]

# Each name is imported when it is first used, so that nobody waits for SymPy without need.
_HOMES = {
    "Derivation": "derivation",
    "DeriveError": "errors",
    "Proof": "proof",
    "Status": "prover.decision",
    "Verdict": "verdict",
    "check": "documents",
    "prove": "verdict",
    "run": "catalog",
    "step": "registry",
    "verify": "proof",
}

if TYPE_CHECKING:
    from derive.catalog import run
    from derive.derivation import Derivation
    from derive.documents import check
    from derive.errors import DeriveError
    from derive.proof import Proof, verify
    from derive.prover.decision import Status
    from derive.registry import step
    from derive.verdict import Verdict, prove
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return value

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
