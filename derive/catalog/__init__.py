"""The built-in derivations. Each is computed and checked afresh whenever it is run."""

from __future__ import annotations

from importlib import import_module
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from derive import limits
from derive.errors import DeriveError, LimitExceeded
from derive.kernel.record import Phrase

if TYPE_CHECKING:
    from derive.proof import Proof
    from derive.terms import Term


class Entry(NamedTuple):
    name: str
    module: str
    """The file here that has a function of this name, with `_` for `-`."""
    classes: str | None = None
    """The letter for the number of classes, if there is one."""
    plot: str | None = None
    """What `curves` gives: `sigmoid` or `softmax`."""

    @property
    def title(self) -> Phrase:
        return Phrase(f"title.{self.name}")


ENTRIES = MappingProxyType(
    {
        entry.name: entry
        for entry in (
            Entry("sigmoid", "sigmoid", plot="sigmoid"),
            Entry("softmax", "softmax", "K", "softmax"),
            Entry("bayes", "probability"),
            Entry("total-probability", "probability", "n"),
            Entry("odds", "sigmoid"),
            Entry("logit-inverse", "sigmoid", plot="sigmoid"),
            Entry("logit-range", "sigmoid", plot="sigmoid"),
            Entry("decision-rule", "sigmoid", plot="sigmoid"),
            Entry("logistic-regression", "sigmoid"),
            Entry("softmax-two-classes", "properties"),
            Entry("ratio-is-not-odds", "properties", "K"),
            Entry("softmax-sums-to-one", "properties", "K", "softmax"),
            Entry("softmax-shift", "properties", "K", "softmax"),
            Entry("sigmoid-derivative", "gradients"),
            Entry("tanh-sigmoid", "gradients"),
            Entry("softmax-jacobian", "gradients", "K"),
            Entry("log-sum-exp-gradient", "gradients", "K"),
            Entry("cross-entropy-gradient", "gradients", "K"),
            Entry("logistic-gradient", "gradients"),
            Entry("posterior-softmax", "probability", "K", "softmax"),
            Entry("gaussian-logit", "probability"),
        )
    }
)


def find(name: str) -> Entry:
    """The entry called `name`. For a misspelt name, the error has the nearest one."""
    if isinstance(name, str) and name in ENTRIES:
        return ENTRIES[name]
    from difflib import get_close_matches

    (nearest,) = get_close_matches(str(name)[:100].lower(), ENTRIES, n=1, cutoff=0)
    raise DeriveError(
        f"there is no derivation called {str(name)[:100]!r}; did you mean {nearest!r}?"
    )


def run(name: str, *, classes: int | None = None, lang: str = "en") -> Proof:
    """The proof of an entry, with its sums written out if the number of `classes` is given."""
    entry = find(name)
    if classes is not None:
        _check_classes(entry, classes)
    from derive.derivation import collect, collecting
    from derive.proof import Proof

    build = getattr(import_module(f"{__name__}.{entry.module}"), name.replace("-", "_"))
    with collecting():  # the lemmas are not among the proofs that were asked for
        built = build()
    records = [proof.record for proof in ([built] if isinstance(built, Proof) else built)]
    if classes is not None and (letter := entry.classes):
        from derive.kernel.sizes import write_out_record
        from derive.prover.audit import audit

        records = [
            audit(write_out_record(record, {letter: classes}))
            if any(letter in assumption.free for assumption in record.assumptions)
            else record
            for record in records
        ]
    return collect(Proof._of_audited(*records, lang=lang))


def curves(name: str, classes: int | None = None) -> tuple[Term, ...]:
    """The equations that a plot of an entry draws, taken from checked lines."""
    entry = find(name)
    if entry.plot is None:
        drawn = ", ".join(other.name for other in ENTRIES.values() if other.plot)
        raise DeriveError(f"{name} has nothing to plot; these do: {drawn}")
    if classes is not None:
        _check_classes(entry, classes)
    from derive.catalog import plotted

    return plotted.sigmoid() if entry.plot == "sigmoid" else plotted.softmax(classes or 3)


def _check_classes(entry: Entry, classes: int) -> None:
    if entry.classes is None:
        counted = ", ".join(other.name for other in ENTRIES.values() if other.classes)
        raise DeriveError(f"{entry.name} has no number of classes to set; these do: {counted}")
    if not isinstance(classes, int) or classes < 2:
        raise DeriveError(f"the number of classes is a whole number, at least 2, not {classes!r}")
    if classes > limits.CLASSES:
        raise LimitExceeded(f"a proof is written out for at most {limits.CLASSES} classes")
