"""Turns a fuzzer's bytes into text: ASCII stands for itself, and each other byte for some LaTeX."""

PIECES = r"""
\frac{ }{ \sum_{i=1}^n \sum_j \sum_{ \prod_{k=1}^K \sum \sqrt \sqrt[ \log \ln \exp \log_2 \max \tanh
\left( \right) \left| \right| \| \mid \{ \} \langle \rangle \hat \bar{x} \mathbf \mathbb{E} \mathrm{
\text{ \mathrm{Var} \mathbb{R} \mathbb{Z} \sigma \theta \pi \delta_{ij} \Gamma \Delta \cdot \dots
,\dots, \le \ne \in \cap \to \land \implies \iff \forall \quad \, \partial \frac{d}{dx} \lim_{x\to0}
\frac{\partial}{\partial \int \infty \binom \over \choose \top \nabla \sim \approx x_i x_{ij} ^{(i)}
^2 ^{-1} f(x) P(A|B) p(x) e^{ _{\text{a}} \substack{ \overset{ \underset{ \underbrace{ \label{a}
\eqref{a} \tag{1} \\ &= $$ \[ \] \( \) \begin{align} \end{align} \begin{cases} \end{cases} ```
\newcommand{\a}[1]{ \def\b \a \b #1 \input{a} \let \section{a} <!-- --> derive:assume derive:skip
**Theorem:** **Proof:** where \text{if} \arg 1e-3 0.5 σ − ² ₁ 한 (a+b) =x+1 =0 \setminus
""".split()  # noqa: SIM905


def spelt(data):
    return "".join(chr(n) if n < 128 else PIECES[(n - 128) % len(PIECES)] + " " for n in data)
