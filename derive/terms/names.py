"""How a variable, an entry or a function is named.

A name is `accents`, a base, a label and marks: `x`, `α`, `Odds`, `hat:y`, `bold:hat:w`, `P_data`,
`f'`, `θ*`. Greek letters are stored as themselves. A base of several letters is a word, set
upright. A label is a subscript that is part of the name and not an index.

A last `^` on an entry or a call says that its first argument is a bracketed superscript
(`x^{(i)}_j`). A last `_` on a call says that its first argument is a subscript (`f_i(x)`).
"""

import re
from functools import lru_cache
from typing import NamedTuple

ACCENTS = ("hat", "bar", "tilde", "vec", "dot", "bold", "cal", "bb")

ACCENT_MARKS = {
    "hat": "\u0302",
    "bar": "\u0304",
    "tilde": "\u0303",
    "vec": "\u20d7",
    "dot": "\u0307",
}
"""The combining character of each accent that has one."""

GREEK = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "delta": "δ",
    "epsilon": "ϵ",
    "zeta": "ζ",
    "eta": "η",
    "theta": "θ",
    "iota": "ι",
    "kappa": "κ",
    "lambda": "λ",
    "mu": "μ",
    "nu": "ν",
    "xi": "ξ",
    "pi": "π",
    "rho": "ρ",
    "sigma": "σ",
    "tau": "τ",
    "upsilon": "υ",
    "phi": "ϕ",
    "chi": "χ",
    "psi": "ψ",
    "omega": "ω",
    "varepsilon": "ε",
    "vartheta": "ϑ",
    "varphi": "φ",
    "varrho": "ϱ",
    "Gamma": "Γ",
    "Delta": "Δ",
    "Theta": "Θ",
    "Lambda": "Λ",
    "Xi": "Ξ",
    "Pi": "Π",
    "Sigma": "Σ",
    "Upsilon": "Υ",
    "Phi": "Φ",
    "Psi": "Ψ",
    "Omega": "Ω",
    "ell": "ℓ",
}
"""The letters that LaTeX writes with a command, by that command."""

_LETTERS = "".join(GREEK.values())
_NAME = re.compile(
    rf"((?:(?:{'|'.join(ACCENTS)}):){{0,3}})([A-Za-z]{{1,40}}|[{_LETTERS}])"
    rf"(?:_([A-Za-z0-9{_LETTERS}]{{1,40}}))?(\*?'{{0,9}})([\^_]?)"
)


class Name(NamedTuple):
    accents: tuple[str, ...]
    """Outermost first."""
    base: str
    label: str
    marks: str
    """A star, then primes."""
    first_argument: str
    """`^` or `_` when the first argument is written there, and otherwise empty."""


@lru_cache(maxsize=1024)
def parse_name(name: str) -> Name | None:
    """The parts of `name`, or None if it is not a name."""
    if not (match := _NAME.fullmatch(name)):
        return None
    accents, base, label, marks, first_argument = match.groups("")
    return Name(tuple(accents.split(":")[:-1]), base, label, marks, first_argument)
