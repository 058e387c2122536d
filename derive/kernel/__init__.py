"""The trusted part: a line is proved only if this package accepts it.

It imports `derive.terms` and python-flint, and nothing that searches or prints. Read it in this
order:

| File | Job |
|---|---|
| `replay` | Checks a record line by line. |
| `rules`, `laws`, `lemmas` | What a certificate may infer. |
| `context` | What is known, and what is *evident* from it. Every certificate ends there. |
| `domain`, `definitions` | When a term has a value, and what a name stands for. |
| `normal`, `elementary`, `series`, `calculus` | The normal form. |
| `facts`, `signs`, `remainders`, `instances` | The sign of a normal form. |
| `atoms`, `ratio`, `polynomial`, `numeric` | Exact and ball arithmetic. |
| `sizes`, `storage` | A proof written out at a fixed size; a proof as JSON. |
"""
