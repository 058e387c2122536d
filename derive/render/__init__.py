"""How formulas and proofs look. Nothing here does algebra, or decides what is true.

A term becomes a `layout` through `notation`, and a record becomes a `page` through `outline`.
Each format then writes those two in its own way.
"""
