"""The spellings that the reader knows. Each maps to one token, so the grammar sees only that."""

from derive.terms.names import GREEK


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _spelt(spellings: dict[str, str]) -> dict[str, str]:
    return {spelling: token for token, all_ in spellings.items() for spelling in all_.split()}


OPEN_BAR, CLOSE_BAR = r"\lvert", r"\rvert"
BARS = frozenset({"|", r"\mid", OPEN_BAR, CLOSE_BAR})
CLOSERS = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle"}

FUNCTION_TOKENS = {
    "\\" + name: name
    for name in ("exp", "ln", "log", "abs", "tanh", "sinh", "cosh", "sin", "cos", "tan", "erf")
} | {r"\max": "max", r"\min": "min"}

ACCENT_TOKENS = _spelt(
    {
        "hat": r"\hat \widehat",
        "bar": r"\bar \overline",
        "tilde": r"\tilde \widetilde",
        "vec": r"\vec \overrightarrow",
        "dot": r"\dot",
        "bold": r"\mathbf \boldsymbol \bm \pmb \bold \symbf \mathbfit \textbf",
        "cal": r"\mathcal \mathscr",
        "bb": r"\mathbb \mathds \mathbbm \Bbb",
    }
)

UNSEEN = words(
    r"""
    \, \; \: \! \> ~ \space \thinspace \medspace \thickspace \enspace \enskip \negthinspace
    \displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \left \right
    \middle \big \Big \bigg \Bigg \bigl \Bigl \biggl \Biggl \bigr \Bigr \biggr \Biggr \bigm
    \Bigm \mathop \mathrm \mathit \mathsf \mathtt \operatorname \operatorname* \mathrel \mathbin
    \mathord \rm \it \nonumber \notag \allowbreak \strut \mathstrut \boxed \ensuremath \tiny
    \scriptsize \small \footnotesize \normalsize \large \Large \LARGE \huge \Huge \mleft \mright
    """
)
"""Commands that change only how a formula looks."""

SYNONYMS = (
    {"\\" + command: letter for command, letter in GREEK.items()}
    | _spelt(
        {
            "-": "− – ‐ ‑",
            "=": r"== \equiv ≡",
            ":=": r"\coloneqq \triangleq \doteq \defeq \coloneq ≔ ≜",
            "!=": r"\ne \neq ≠ \not= <>",
            "<=": r"\le \leq \leqslant \leqq ≤ ⩽",
            ">=": r"\ge \geq \geqslant \geqq ≥ ⩾",
            "<": r"\lt",
            ">": r"\gt",
            "*": r"\cdot \times \ast \cdotp × · ⋅ ∗",
            "/": r"\div ÷ ∕",
            "'": "′ ’",
            ":": r"\colon",
            "|": r"\vert",
            "[": r"\lbrack",
            "]": r"\rbrack",
            "μ": "µ",
            "σ": r"\varsigma ς",
            r"\mid": "∣",
            r"\|": r"\Vert \lVert \rVert \parallel ‖",
            r"\{": r"\lbrace",
            r"\}": r"\rbrace",
            r"\frac": r"\dfrac \tfrac \cfrac \nicefrac",
            r"\binom": r"\dbinom \tbinom",
            r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm ... .. … ⋯",
            r"\sum": "∑",
            r"\prod": "∏",
            r"\int": "∫",
            r"\sqrt": "√",
            r"\partial": "∂",
            r"\nabla": "∇",
            r"\infty": "∞",
            r"\in": "∈",
            r"\cap": "∩",
            r"\forall": "∀",
            r"\approx": r"≈ \simeq \cong",
            r"\propto": "∝",
            r"\top": r"\intercal ⊤",
            r"\to": r"\rightarrow \longrightarrow → ->",
            r"\land": r"\wedge ∧ &&",
            r"\lor": r"\vee ∨",
            r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹ => ==>",
            r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺ <=>",
            r"\quad": r"\qquad",
            r"\therefore": "∴",
        }
    )
    | dict.fromkeys((r"\left|", r"\left\vert", r"\bigl|", r"\Bigl|"), OPEN_BAR)
    | dict.fromkeys((r"\right|", r"\right\vert", r"\bigr|", r"\Bigr|"), CLOSE_BAR)
)

PHRASES = {
    **{name: token for token, name in FUNCTION_TOKENS.items()},
    "and": r"\land",
    "or": r"\lor",
    "implies": r"\implies",
    "iff": r"\iff",
    "in": r"\in",
    "mod": r"\bmod",
    **dict.fromkeys(("for", "for all", "for each", "for every", "for any", "forall"), r"\forall"),
    "is defined": r"\defined",
}
"""Words that are tokens of the grammar, whether typed plainly or inside `\\text`."""

PLAIN_WORDS = {
    **GREEK,
    **PHRASES,
    "sqrt": r"\sqrt",
    "Abs": r"\abs",
    "Max": r"\max",
    "Min": r"\min",
    "frac": r"\frac",
    "sum": r"\sum",
    "prod": r"\prod",
    "lim": r"\lim",
    "partial": r"\partial",
    "cdot": "*",
    **dict.fromkeys(("inf", "infty", "infinity", "oo"), r"\infty"),
}
"""What a run of letters means when it is typed without a backslash."""

FUNCTION_NAMES = words(
    """
    sign sgn erfc det trace diag argmax argmin arg sup gcd lcm floor ceil round sec csc cot coth
    sech asin acos atan atanh arcsin arccos arctan artanh arctanh expit cbrt softmax softplus
    sigmoid logit logsumexp relu gelu
    """
)
"""Names that apply to what follows them, even with no bracket."""

NAMES = FUNCTION_NAMES | words(
    """
    logistic logits lse elu odds loss cost var cov corr mean std dim rank eps err mse rss tss ess
    sse elbo bias const pow dot pdf cdf pmf prior data model net out Pr KL
    """
)
"""Runs of letters that are one name, never a product. Most are listed in lower case only."""
