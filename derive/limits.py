"""Bounds on input and on work. They count things, never seconds, so verdicts are repeatable."""

NESTING = 100
"""Levels of a formula's tree."""

DIGITS = 1_000
"""Digits of a number as written."""

NUMBER_BITS = 100_000
"""Bits of a number that arithmetic may produce."""

EXPONENT = 10_000
"""Size of an integer exponent."""

EXPANSION = 50_000
"""Terms of a polynomial once it is multiplied out."""

DENOMINATORS = 40
"""Different factors in a common denominator."""

DERIVATIVE_SIZE = 50_000
"""Parts of a derivative before it is simplified."""

SUM_LENGTH = 1_000
"""Terms of a sum or product that is written out."""

CLASSES = 500
"""The largest class count at which a proof is written out."""

PROOF_BYTES = 50_000_000
"""Size of a saved proof."""

ALGEBRA = 200_000
"""Units of work that the kernel spends on one step: about one per term that it handles."""

SEARCH = 30_000
"""The same units, for one search for a certificate."""

FORMULA_LENGTH = 100_000
"""Characters of one formula."""

MOVE_TERMS = 2_000
"""Terms that a move may have SymPy multiply out."""

MOVE_DEGREE = 100
"""The largest whole power that a move opens. A higher one is treated as a single factor."""

DOCUMENT_BYTES = 50_000_000
"""Size of a document. A notebook's pictures count too."""

MACRO_DEPTH = 50
"""Macros inside macros, and files that `\\input` one another."""

INPUT_FILES = 1_000
"""Files that one document may `\\input`."""

PLOTTED_CLASSES = 10
"""Classes in one plot: each needs a colour of its own."""
