"""Which steps are proved, which are wrong, and above all which must raise no alarm."""

import pytest
from documents.support import aligned, checked, statuses


def test_each_link_of_a_chain_is_a_step():
    report = checked(aligned("f", "(a+b)^2", "(a+b)(a+b)", "a^2 + 2ab + b^2"))
    assert [(s.line, s.status) for s in report.steps] == [
        (2, "assumed"),
        (3, "proved"),
        (4, "proved"),
    ]
    assert report.steps[2].claim == "(a+b)(a+b) = a^2 + 2ab + b^2"


@pytest.mark.parametrize(
    "text",
    [
        r"$$z = \log\frac{y}{1-y}$$ Solving, $$y = \frac{1}{1+e^{-z}}$$",
        r"$$\sigma(x) = \frac{1}{1+e^{-x}}$$ so $$\sigma'(x) = \sigma(x)(1-\sigma(x))$$",
        r"$$f(x, y) = x^2 y$$ so $$\frac{\partial f}{\partial x} = 2xy$$",
        r"$$\sum_{i=1}^n (x_i - \bar{x}) = 0$$",
        r"$$\mathbb{E}[aX + b] = a\,\mathbb{E}[X] + b$$",
        r"$$\mathrm{Var}(aX + b) = a^2 \mathrm{Var}(X)$$",
        r"$$\sum_j \frac{e^{z_j}}{\sum_k e^{z_k}} = 1$$",
        r"$$\sum_x p(x) (f(x) + g(x)) = \sum_x p(x) f(x) + \sum_x p(x) g(x)$$",
        r"$$\int_a^b (f(x) + 2 g(x)) \, dx = \int_a^b f(x) \, dx + 2 \int_a^b g(t) \, dt$$",
        r"$$\sum_{i=1}^n a_i + b_i = \sum_{i=1}^n a_i + \sum_{i=1}^n b_i$$",
        r"$$(\mathbf{A}\mathbf{B})^\top = \mathbf{B}^\top \mathbf{A}^\top$$",
        r"$$X^T (y - X\beta) = X^T y - X^T X \beta$$",
        r"$$2 \det(A) - \det(A) = \det(A)$$",
        r"$$u_i = 2 x_i$$ so $$\sum_{i=1}^n u_i = 2 \sum_{i=1}^n x_i$$",
        r"$$x_1 + \dots + x_n = \sum_{k=1}^n x_k$$",
        r"$$2 (a + b) = 2 s$$ where $s = a + b$.",
        r"$$\frac{d}{d\sigma^2} (\sigma^4) = 2 \sigma^2$$",
        "<!-- derive: assume $x > 0$ -->\n$$\\sqrt{x^2} = x$$",
        r"$$(a + b)^2 = a^2 + 2ab + b^2 \ \ (3)$$",
        r"$$(a + b)^2 = a^2 + 2ab + b^2 \cdots (3)$$",
        r"$$5 + 1 - 4 = 5  - (3)$$",
        r"$$3 + 3 = 2 \ (3)$$",
        r"$$y = 3 x = x~(3)$$",
        r"$$\frac{\delta x^2}{\delta x} = x$$",
        r"$${d \over dx} x^3 = 3 x^2$$",
        r"$$\frac{\delta}{\delta w} w^3 = 3 w^2$$",
    ],
)
def test_true_steps_are_proved(text):
    last = [step for step in checked(text).steps if step.display][-1]
    assert last.status in ("proved", "conditional")


@pytest.mark.parametrize(
    "text",
    [
        r"$$AB = BA$$",
        r"$$\sum_{i=1}^n g_i = \sum_{i \in B} g_i$$",
        r"Let $y = x^2$. Then $$\int_0^1 x y \, dx = y \int_0^1 x \, dx$$",
        r"Let $r = y_i - w x_i$. Then $$\sum_{i=1}^n r x_i = r \sum_{i=1}^n x_i$$",
        r"Let $x_i \in \mathbb{R}^d$. $$(x_1 \cdot x_2)^2 = (x_1 \cdot x_1)(x_2 \cdot x_2)$$",
        r"$$(\vec{u} \cdot \vec{v}) \vec{w} = \vec u (\vec v \cdot \vec w)$$",
        r"$$\frac{p(y) q(y, x)}{p(x) q(x, y)} = \frac{p(y)}{p(x)}$$",
        r"For $u, v \in \mathbb{R}^n$, $$(u \cdot v)^2 = (u \cdot u)(v \cdot v)$$",
        r"For $w, x \in \mathbb{R}^d$, $$|w \cdot x| = |w| |x|$$",
        r"For $A, B \in \mathbb{R}^{n \times n}$, $$e^{A+B} = e^A e^B$$",
        r"For $z \in \mathbb{C}$, $$|z|^2 = z^2$$",
        r"Let $w = 1$. Then $$\nabla_w (w^2) = \nabla_w (w^3)$$",
        r"Let $x = 1$. Then $$(x^2)' = (x^3)'$$",
        r"Let $x = 2$. Then $$\max_x (x - x^2) = \max_x (2 - 4)$$",
        r"Claim: $x = y$. Indeed, $$x - y = 0$$",
        r"$$e^{\mathbf{A} + \mathbf{B}} = e^{\mathbf{A}} e^{\mathbf{B}}$$",
        r"$$\exp(t \mathbf{A}) \exp(\mathbf{B}) = \exp(\mathbf{B}) \exp(t \mathbf{A})$$",
        r"$$\mathbf{x}\mathbf{y}^\top = \mathbf{y}^\top\mathbf{x}$$",
        r"$$(A + B)^2 = A^2 + 2AB + B^2$$",
        r"$$E[XY] = E[X] E[Y]$$",
        r"$$E[XY] = X E[Y]$$",
        r"$$x - E[x] = 0$$",
        r"$$\mathbb{E}_p[x] = \mathbb{E}_q[x]$$",
        r"$$\int_0^1 f(x) \, dx = \int_0^2 f(x) \, dx$$",
        r"$$\frac{d}{dx} \int_0^x f(t) \, dt = 0 \cdot x$$",
        r"$$\sum_{i \in S} x_i = \sum_{i \in T} x_i$$",
        r"$$\sum_{x \in A} f(x) = \sum_{x \in B} f(x)$$",
        r"$$\frac{\Delta y}{\Delta x} = \frac{y}{x}$$",
        r"$$H(X) = -\sum_x p(x) \log p(x)$$ so $$H(Y) = H(X)$$",
        r"$$a + \text{const} - a = \text{const}$$",
        r"$$\sum_{i=1}^n \max_j x_{ij} = n \max_j x_{ij}$$",
        r"$$\frac{\partial}{\partial \theta_1} \log p(x; \boldsymbol\theta) = x - x$$",
    ],
)
def test_what_need_not_hold_is_not_proved(text):
    assert statuses(text)[-1] in ("unknown", "assumed")


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        (aligned("f", "(a-b)^2", "a^2 + 2ab + b^2"), "change the sign of 2 a b"),
        (r"$$\frac{d}{dx} e^{-x} = e^{-x}$$", "change the sign of e^{-x}"),
        (
            r"$$\frac{d}{dx} (a x + b)^3 = 3 a (a x + b)^3$$",
            "write (a x + b)² in place of (a x + b)³",
        ),
        (aligned("s", r"\sum_{i=1}^n x_i", r"x_n + \sum_{i=1}^{n} x_i"), "in place of Σ"),
        (aligned("r", r"\log e^{z_i - z_j}", "z_i - z_i + 0 z_j"), ""),
        (aligned("v", r"E[(X - a)^2]", r"E[X^2] + 2 a E[X] + a^2"), "change the sign"),
        (r"$$a x - b = c$$ Rearranging gives $$a x = c - b$$", "change the sign of b"),
        (r"$$y = \frac{a}{b} x$$ Therefore $$x = \frac{a}{b} y$$", "write b/a in place of a/b"),
        (aligned("f", "(a+b)^2", "(a+b)(a+b)", "a^2 + b^2"), ""),
        (aligned("q", r"X^T (y - X\beta)", r"X^T y + X^T X \beta"), "change the sign"),
        (r"$$-2x < 4$$ so $$x < -2$$", "reverse the inequality"),
        (aligned("g", r"a (x + y) + b y", r"a x + a y + b x"), "write y in place of x"),
        (r"$$\frac{d}{dx} e^{a x} = e^{a x}$$", "write a e^{a x} in place of"),
        (r"$$3 \cdot 4 + 1 = 14$$", ""),
        (aligned("f", "(a-b)^2", r"a^2 + 2ab + b^2 \ \ (3)"), "change the sign of 2 a b"),
        (r"Expanding, $$(x + y)^2 = x^2 + y^2$$", ""),
        (
            r"""$$R(b) = \sum_{i=1}^n r_i^2 = \sum_{i=1}^n (y_i - b)^2$$ so
            $$\frac{d R(b)}{d b} = -2 \sum_{i=1}^n (y_i + b)$$""",
            "change the sign of b",
        ),
        (r"$$f(x) = x^3$$ so $$f'(x) = 3x^3$$", "write x² in place of x³"),
        (r"$$z = w x$$ $$L = (t - z)^2$$ so $$\frac{\partial L}{\partial z} = 2 (t - z)$$", "sign"),
        (
            r"$$\frac{\partial}{\partial w} \sum_{i=1}^n e^{w x_i} = \sum_{i=1}^n e^{w x_i}$$",
            "x_i",
        ),
    ],
)
def test_slips_are_refuted_once(text, suggestion):
    [step] = checked(text).refuted
    assert suggestion in step.suggestion
    assert step.counterexample.left != step.counterexample.right


@pytest.mark.parametrize(
    "text",
    [
        aligned("L", "(x - m)^2", r"-2 m x + m^2 + \text{const}"),
        aligned("L", "(x - m)^2", "-2 m x + m^2 + C"),
        r"$$p \propto e^{-(x-m)^2} \propto e^{2mx}$$",
        r"$$e^x \approx 1 + x$$",
        r"$$\frac{d}{dx}(x^2 - 2x) = 2x - 2 = 0$$",
        r"At the minimum, $$\frac{d}{dx}(x^2 - 2x) = 0$$",
        r"$$\frac{\partial J}{\partial w} = 2w + 2 = 0$$",
        "# One\n$$y = a + b$$\n# Two\nThen $$y = a - b$$",
        r"$$f(x) = x^2$$ Now consider $$f(x) = x^3$$",
        r"$$f(x) = x^2$$ A steeper one is $$f(x) = x^3$$",
        r"$$\begin{aligned} x + y &= 3 \\ x - y &= 3 \end{aligned}$$",
        r"$$x + y = s$$ and then $$x - y = s$$",
        r"$$x = -b + \sqrt{d}$$ and so the other root is $$x = -b - \sqrt{d}$$",
        r"$$x^2 = 4 \implies x = 2$$",
        r"$$x^2 - 1 = x + 1$$",
        r"$$H = -\log \frac{1}{8} = 3$$",
        r"$$H = \log 2^n = n$$",
        aligned("g", r"-t_i + y_i \sum_{j=1}^K t_j", "y_i - t_i"),
        aligned("g", r"\sum_{i=1}^K p_i (c + x_i)", r"c + \sum_{i=1}^K p_i x_i"),
        r"$$r = \frac{1}{3} = 0.33$$",
        r"$$g = 0.73 \cdot (1 - 0.73) = 0.2$$",
        r"$$w = w - \eta g$$ and again $$w = w + \eta g$$",
        aligned("m", r"E[XY]", r"E[X] E[Y]"),
        aligned("m", r"E[X_i]", r"E[X_1]"),
        aligned("v", r"E[(X + Y)^2]", r"E[X^2] + E[Y^2]"),
        aligned("s", r"\sqrt{\sigma^2}", r"\sigma"),
        aligned("r", r"\frac{p(y|m_1) p(m_1)}{p(y|m_2) p(m_2)}", r"\frac{p(y|m_1)}{p(y|m_2)}"),
        "The matrix is symmetric. "
        + aligned(
            "q", r"\sum_{i=1}^n \sum_{j=1}^n a_{ij} x_j", r"\sum_{i=1}^n \sum_{j=1}^n a_{ji} x_j"
        ),
        r"Each label $y \in \{0, 1\}$, so " + aligned("v", r"y^2 - 2 y p", r"y - 2 y p"),
        "The labels are binary. " + aligned("v", r"y^2 - 2 y p", r"y - 2 y p"),
        r"$$P(A|B) = \frac{P(B|A) P(A)}{P(B)}$$",
        r"$$f(x + y) = f(x) + f(y)$$",
        r"$$f(x) = f(-x)$$",
        r"$$x > 0$$ Otherwise we have $$x < 0$$",
        aligned("v", "p^2", "p p") + r" and so $$p^2 \le p$$",
        r"$$L = -\sum_{i=1}^n a_i - b_i = -\sum_{i=1}^n (a_i + b_i)$$",
        r"$$\sigma(-x) = 1 - \sigma(x)$$",
        r"$$\int_{-1}^1 (1 + x) \, dx = \int_{-1}^1 (1 - x) \, dx$$",
        r"$$s = \frac{1}{2n} \sum_{i=1}^n x_i = 1/2n \sum_{i=1}^n x_i$$",
        r"$$\begin{aligned} \text{if } i = j: d &= y_i (1 - y_j) = y_i (1 - y_i) \end{aligned}$$",
        r"For $i = j$ we get $$d = y_i (1 - y_j) = y_i (1 - y_i)$$",
        r"$$\mathrm{Odds} = \frac{p}{1-p}$$ so $$p = \frac{\mathrm{Odds}}{1 + \mathrm{odds}}$$",
        r"$$\mathbf{Q}^{-1} = \mathbf{Q}^\top$$",
        r"$$a = \sum_{i=0}^n w_i x_i = w_0 + \sum_{i=1}^n w_i x_i$$",
        r"$$L = \frac{1}{2} (y - t)^2$$ Dropping the factor, we get $$L = (y - t)^2$$",
        r"$$L = \log p - q$$ Negating it, we get the loss $$L = -\log p + q$$",
        r"$$w = u - \eta g$$ Ascent goes the other way, so $$w = u + \eta g$$",
        r"It is tempting to expand it as $$(x + y)^2 = x^2 + y^2$$",
        r"Expanding, $$(x + y)^2 = x^2 + y^2$$ is wrong.",
        r"To first order, " + aligned("f", "(1 + h)^2", "1 + 2h"),
        r"The error is $3/20 = 15$%.",
        r"$$n = 1000 / 3 = 333$$",
        r"Each $y_i \in \{-1, 1\}$. " + aligned("L", "y_i^2 - 2 y_i f_i", "1 - 2 y_i f_i"),
        r"With $y = \pm 1$, " + aligned("m", r"\frac{f}{y}", "y f"),
        r"Let $X \sim \mathrm{Ber}(p)$. " + aligned("v", "E[X^2] - E[X]^2", "E[X] - E[X]^2"),
        r"각 $x_i$는 0 또는 1이다. $$S = \sum_{i=1}^n x_i^2 = \sum_{i=1}^n x_i$$",
        r"For a Gram matrix, $$g = \sum_{j=1}^n K_{ij} a_j = \sum_{j=1}^n K_{ji} a_j$$",
        r"The number of bits is $$b = \log (2 n) = 1 + \log n$$",
        r"It is $$p = \frac{1}{1+e^{-10}} = 1$$ to four decimal places.",
        r"For the sigmoid output $a$, $$\frac{\partial}{\partial z} (z a) = a + z a (1-a)$$",
        r"On the boundary, $$P = \frac{1}{1+e^{-z}} = \frac{1}{1+e^{z}}$$",
        r"$$w = u - \eta g$$ Therefore, for gradient ascent, $$w = u + \eta g$$",
        r"$$L = \log p$$ Therefore we minimise its negative, $$L = -\log p$$",
        r"If $a > b$, then $|a - b| = a - b$. Otherwise, $|a - b| = b - a$.",
        r"Let $x > 0$, so $|x| = x$. Now suppose $x$ is negative. Then $$\sqrt{x^2} = -x$$",
        r"Setting the derivative to zero, $$\frac{3}{\pi} - \frac{7}{1-\pi} = 0$$",
        r"The class prior $\pi$ satisfies $$\pi (1 - \pi) \ge 0$$",
        r"With $e$ the number of edges, $$2e = 12$$",
        r"The curves $y = (x+1)^2$ and $y = (x-1)^2$ meet where $$(x+1)^2 = (x-1)^2$$",
        r"The function is even only if $$(x + a)^2 = (x - a)^2$$",
        r"$$\log\frac{p}{1-p} = z$$ so $$\frac{d}{dz} \log p = 1 - p$$",
        r"$$x^2 + y^2 = 1$$ so $$\frac{d}{dx} y^2 = -2x$$",
        r"$$x y = 1$$ so $$\frac{d}{dx} (x y^2) = -y^2$$",
        r"$$x y = 1$$ so $$\frac{d}{dx} (x^2 y) = x y$$",
        r"$$s = 0.33 \cdot 300 = 100$$",
        aligned("f", "(1 + h)^2", "1 + 2h + O(h^2)"),
        aligned("f", "(a + i b)(a - i b)", "a^2 + b^2"),
        aligned("p", r"\frac{1}{Z} e^{-(x-1)^2}", r"\frac{1}{Z} e^{2x - x^2}"),
        r"$$s = \sin 30 = \frac{1}{2}$$",
        aligned("s", r"\sum_{i=1}^n (x_i + c)", r"\sum_{i=1}^n x_i + c"),
        "Let it be Bernoulli. " + aligned("v", r"y^2 - 2 y p", r"y - 2 y p"),
        aligned("v", "p q^2 + q p^2", "p q"),
        aligned("g", "2 a x - 2 b", "a x - b", "0"),
    ],
)
def test_no_false_alarm(text):
    assert "refuted" not in statuses(text)


@pytest.mark.parametrize(
    "text",
    [
        r"If $a = b$, then $a^2 = ab$. If $a \ne b$, then $a^2 - ab = 0$.",
        r"If $a = b$, then $$a^2 = ab$$ In general, $$a^2 - ab = 0$$",
        r"If $x > 0$, then $\sqrt{x^2} = x$. If $x < 0$, then $\sqrt{x^2} + x = 2x$.",
    ],
)
def test_what_holds_in_one_case_is_no_fact_in_the_next(text):
    assert statuses(text)[1] == "proved"
    assert statuses(text)[-1] != "proved"


def test_a_goal_in_running_text_ends_with_its_sentence():
    text = "We show that $$(a+b)^2 = a^2 + b^2$$ Now $$(a+b)^2 = a^2 + 2ab + b^2 = a^2 + b^2$$"
    assert statuses(text)[2] == "refuted"


def test_a_mere_value_ends_with_its_section():
    assert statuses("# One\n$$r = 2$$ so $$r^2 = 4$$")[-1] == "proved"
    assert statuses("# One\n$$r = 2$$\n# Two\nSo $$r^2 = 4$$")[-1] != "proved"


def test_special_values_do_not_prove_a_sign_slip():
    text = "Let $b = 0$. " + aligned("f", "(a - b)^2", "a^2 + 2ab + b^2")
    assert statuses(text)[-1] == "unknown"


def test_a_name_taken_out_of_an_expectation_is_shown_as_an_assumption():
    [step] = checked(r"$$E[aX] = a E[X]$$").steps
    assert step.assumptions == ("a is not random",)


def test_switched_off_latex_is_not_read():
    text = r"\iffalse $$1 + 1 = 3$$ \fi $$1 + 1 = 2$$"
    assert statuses(text, "notes.tex") == ["proved"]


def test_a_wrong_line_does_not_poison_the_next():
    mended = aligned("f", "(a-b)^2", "a^2 + 2ab + b^2", "a^2 + b^2 - 2ab")
    assert statuses(mended) == ["assumed", "refuted", "proved"]
    carried = aligned("f", "(a-b)^2", "a^2 + 2ab + b^2", "(a+b)^2")
    assert statuses(carried) == ["assumed", "refuted", "proved"]


def test_a_wrong_index_is_found_among_many_facts():
    text = r"""Define $$\frac{p_i}{p_K} = u_i$$ Then $$p_K = \frac{1}{1 + \sum_{j=1}^{K-1} u_j}$$
    and $$p_i = u_i p_K$$ so $$p_i = \frac{u_i}{1 + \sum_{j=1}^{K-1} u_j}$$ With $u_K = 1$ we get
    $$p_i = \frac{u_i}{u_i + \sum_{j=1}^{K-1} u_j}$$"""
    [step] = checked(text).refuted
    assert (step.line, step.suggestion) == (3, "write u_K in place of u_i")


def test_a_refuted_line_is_not_a_fact():
    text = r"$$2x - b = c$$ so $$2x = c - b$$ so $$x = \frac{c - b}{2}$$"
    assert statuses(text)[1:] == ["refuted", "unknown"]


def test_a_theorem_is_no_evidence_for_its_own_proof():
    text = "**Theorem:** Then $$u = v^2$$\n\n**Proof:** We have $$2u = 2v^2$$"
    assert statuses(text)[1] != "proved"


def test_a_theorem_is_judged_by_its_proof():
    text = "**Theorem:** It is $$s = 2a$$\n\n**Proof:** Let $$s = a + a$$"
    assert statuses(text) == ["proved", "assumed"]


def test_a_step_names_its_lines_conditions_and_assumptions():
    steps = checked(
        "$$r = \\frac{a}{b}$$\n\n$$2 r b = 2 a$$\n\n$$\\log(uv) = \\log u + \\log v$$"
    ).steps
    assert [place.line for place in steps[1].uses] == [1]
    assert (steps[2].status, steps[2].conditions) == ("conditional", ("u > 0", "v > 0"))
    [mean] = checked(r"$$\sum_{i=1}^n x_i = n \bar{x}$$").steps
    assert mean.status == "proved"
    assert mean.assumptions[0].startswith("x̄ = ")


def test_names_that_differ_in_case_are_tried_both_ways():
    text = r"""$$\frac{p_i}{p_k} = e^{z_i}$$ $$\sum_{i=1}^K p_i = 1$$ so $$p_i = e^{z_i} p_K$$"""
    report = checked(text)
    assert report.steps[-1].conditions == ("k is K",)
    assert [warning.code for warning in report.warnings] == ["letter-case"]


@pytest.mark.parametrize(
    ("formula", "code"),
    [
        (r"p_i = \frac{e^{z_i}}{\sum_{i=1}^K e^{z_i}}", "index-bound-and-free"),
        (r"s = \sum_{e}^{z_i} e^{z_i}", "malformed-limits"),
        (r"s = \sum_{i-1}^n x_i", "malformed-limits"),
        (r"s = \sum_{i=1}^i x_i", "malformed-limits"),
        (r"s = \prod_{i=c}^C x_c", "malformed-limits"),
        (r"s = (a + b", "unbalanced-brackets"),
        (r"s = a + b)", "unbalanced-brackets"),
    ],
)
def test_warnings(formula, code):
    assert [warning.code for warning in checked(f"$${formula}$$").warnings] == [code]


@pytest.mark.parametrize("formula", [r"x \in [0, 1)", r"f = \left\{ x \right.", r"X = x + N n"])
def test_sound_notation_gets_no_warning(formula):
    assert not checked(f"$${formula}$$").warnings


def test_unknown_notation_is_unread_with_its_place():
    [step] = checked(r"$$x = 1 + \frobnicate{y}$$").steps
    [line] = step.source
    assert (step.status, step.reason) == ("unread", r"\frobnicate is not known.")
    assert line.text[line.start : line.end] == r"\frobnicate"
