import pytest

from derive import limits
from derive.errors import LimitExceeded
from derive.reader import ReadError, read_statement, read_statements, read_term


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("a - b c", "add(a, neg(mul(b, c)))"),
        ("-x^2", "neg(pow(x, 2))"),
        ("x^2 3", "mul(pow(x, 2), 3)"),
        ("x^2y", "mul(pow(x, 2), y)"),
        ("a b / c", "div[/](mul(a, b), c)"),
        (r"a / b \cdot c", "mul[dot](div[/](a, b), c)"),
        ("2**3**x", "pow(2, pow(3, x))"),
        ("a + d x", "add(a, mul(d, x))"),
        (r"{w}_{i} + {z}_{i}", "add(entry[w](i), entry[z](i))"),
        (r"w_0x_0", "mul(entry[w](0), entry[x](0))"),
        (r"A_{ij} x_{2i} y_{i+1}", "mul(entry[A](i, j), entry[x](mul(2, i)), entry[y](add(i, 1)))"),
        (r"\hat{\beta}_0 x^{(i)}_j", "mul(entry[hat:β](0), entry[x^](i, j))"),
        (r"P_{\text{data}} \sigma_x^2 \theta^*", "mul(P_data, pow(σ_x, 2), θ*)"),
        (r"\delta_{i,\,K+1}", "delta(i, add(K, 1))"),
        (r"\sum_{i=1}^n a_i b + c", "add(sum(i, 1, n, mul(entry[a](i), b)), c)"),
        (r"\sum_{j \ne i}^K z_j", "sum(j, 1, K, entry[z](j), i)"),
        (r"\log x \log y", "mul(fn[log](x), fn[log](y))"),
        (r"\log 2 \pi", "fn[log](mul(2, pi))"),
        (r"\ln(x)^2", "pow(fn[ln](x), 2)"),
        (r"\log_2 x", "fn[log](x, 2)"),
        (r"\sqrt[3]{x} n!", "mul(root(x, 3), fn[factorial](n))"),
        ("||x| - |y||", "fn[abs](add(fn[abs](x), neg(fn[abs](y))))"),
        (r"\frac{\partial^2 y}{\partial a \partial b}", "diff[partial](diff[partial](y, b), a)"),
        (r"\frac{d}{d + 1}", "div(d, add(d, 1))"),
        ("f''(x)", "call[f''](x)"),
        (r"P(A \cap B \mid C)", "prob[P](cap(A, B), C)"),
        ("q(x = 1 | y)", "prob[q](rel[=](x, 1), y)"),
        ("f(2|x|)", "call[f](mul(2, fn[abs](x)))"),
        (r"\lim_{x \to 0^+} x", "limit[+](x, 0, x)"),
    ],
)
def test_trees(text, tree):
    assert repr(read_term(text)) == tree


@pytest.mark.parametrize(
    ("typed", "latex"),
    [
        ("exp(z) + sqrt(x) + log x + ln(y)", r"\exp(z) + \sqrt{x} + \log{x} + \ln y"),
        ("sigma + σ + pi + x**2 + x²", r"\sigma + \sigma + \pi + x^2 + x^2"),
        ("ŷ_i + ax̄ + β̂ + ȳ + ẋ", r"\hat y_i + a \bar x + \hat\beta + \bar y + \dot x"),
        ("ᾱ + ῑ", r"\bar\alpha + \bar\iota"),
        ("x^10 + e^-x + x^(n+1)", "x^{10} + e^{-x} + x^{n+1}"),
        ("1e-3 + 2.5e3 + .5", "0.001 + 2500 + 0.5"),
        (r"1\,000 + 1{,}000", "1000 + 1000"),
        ("a − b\N{NO-BREAK SPACE}× c", r"a - b \cdot c"),
        ("log2(x) + abs(x) + z[i] + logx", r"\log_2 x + |x| + z_i + \log x"),
        ("logit(p) + odds", r"\operatorname{logit}(p) + \mathrm{odds}"),
        (r"\frac12 + {a \over b} + {n \choose k}", r"\frac{1}{2} + \frac{a}{b} + \binom{n}{k}"),
        (r"f{\left(x + y \right)} + g_{1}{\left(x \right)}", "f(x + y) + g_1(x)"),
        (r"\log{\left(x \right)}^{2} + \sin^{2}{\left(x \right)}", r"(\log x)^2 + (\sin x)^2"),
        (r"\mathrm{Var}[X + Y] + E[2X]", r"\mathrm{Var}(X + Y) + E(2X)"),
        (r"\delta_{12}", r"\delta_{1,2}"),
        (r"\prod_{i=1}^n a_i / \prod_{i=1}^n b_i", r"(\prod_{i=1}^n a_i) / (\prod_{i=1}^n b_i)"),
        (r"\tanh^2(x)", r"(\tanh x)^2"),
        (r"\max(a, b, c)", r"\max(\max(a, b), c)"),
        (r"a_1 + a_2 + \dots + a_n", r"\sum_{i=1}^n a_i"),
        (r"b + w_1 x_1 + ... + w_n x_n", r"b + \sum_{i=1}^n w_i x_i"),
        (r"1 + 2 + \cdots + n", r"\sum_{i=1}^n i"),
        (r"x_1 x_2 \cdots x_n", r"\prod_{i=1}^n x_i"),
        (r"\sum_{j=1, j \ne i}^K z_j", r"\sum_{\substack{j=1 \\ j \neq i}}^{K} z_j"),
        (r"\sum_{1 \le i \le n} z_i", r"\sum_{i \in \{1,\dots,n\}} z_i"),
        (r"\frac{d^2}{dx^2} x^3", r"\frac{d}{dx} \frac{\mathrm{d}}{\mathrm{d}x} x^3"),
        (r"\prod_{i=1}^n a_i \prod_{i=1}^n b_i", r"(\prod_{i=1}^n a_i) (\prod_{i=1}^n b_i)"),
    ],
)
def test_spellings_of_one_term(typed, latex):
    assert read_term(typed) == read_term(latex)


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("a = b <= c != d", r"a = b \land b \le c \land c \ne d"),
        (r"a > 0 \text{ and } b > 0", "a, b > 0"),
        (r"a > 0 \iff b > 0", r"(a > 0 \implies b > 0) \land (b > 0 \implies a > 0)"),
        (r"x \in (0, 1]", r"0 < x \le 1"),
        (r"x_i > 0, \quad i = 1,\ldots,n", r"\forall i \in \{1,\dots,n\}: x_i > 0"),
        (r"x_i > 0 \text{ for } i = 1, 2, \dots, n.", r"\forall i \in \{1,\dots,n\}: x_i > 0"),
        (r"\forall i, j \in [n]: a_i < a_j", r"\forall i \in [n]: \forall j \in [n]: a_i < a_j"),
        (r"n \in \mathbb{Z}^+", r"n \in \{1, 2, \dots\}"),
        (r"\sum_j z_j = \sum_{i=0}^K z_i", r"\sum_{j=0}^K z_j = \sum_{i=0}^K z_i"),
        (r"\sigma^2 (a + b) = \sigma^2 c", r"\sigma^2 \, (a + b) = \sigma^2 c"),
        (r"x_t > 0 \text{ for } 1 \le t \le T", r"\forall t \in \{1,\dots,T\}: x_t > 0"),
        ("x_1!=0", r"x_1 \ne 0"),
        (r"A_{12} = A_{ij}", r"A_{1,2} = A_{i,j}"),
    ],
)
def test_spellings_of_one_statement(text, plainly):
    assert read_statement(text) == read_statement(plainly)


def test_a_bracket_is_a_call_or_a_factor_by_all_the_texts():
    def op(*texts, **known):
        return read_statements([*texts, "s(1 - t) = 0"], **known)[-1].args[0].op

    assert op() == "call"
    assert op("s > 0") == op(variables=["s"]) == "mul"
    assert op("s > 0", "s(x) = x^2") == op("s > 0", functions=["s"]) == "call"
    assert read_term(r"s\,(1 - t)").op == "mul"


def test_a_bare_function_under_a_derivative_gets_its_arguments():
    _, claim = read_statements(["f(x) = x^2", r"\frac{df}{dx} = 2x"])
    assert claim == read_statement(r"\frac{d}{dx} f(x) = 2x")


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("x ( x + 1 = 2", "(", "never closed"),
        ("x + 1) = 2", ")", "expected"),
        ("x = 1)", ")", "never opened"),
        ("1/2x = 1", "/2x", "how far"),
        (r"\log x / 2 = 1", r"\log x /", "where this function"),
        (r"\log(1+x)^2 = 1", r"\log(1+x)^", "inside or outside"),
        ("x^2^3 = 1", "^", "add brackets"),
        ("x1 = 1", "x1", "subscript"),
        ("2 3 = 6", "2 3", "two numbers"),
        ("x_ij = 1", "ij", "write _{ij}"),
        ("2e-1 = x", "2e-1", "power of ten"),
        ("speed = 1", "speed", "name or a product"),
        (r"\sum_j z_j = 1", r"\sum", "give the range of j"),
        (r"1 + 3 + \dots + n = s", r"1 + 3 + \dots + n", "dots"),
        (r"x_1 + x_3 + \dots + x_n = s", r"x_1 + x_3 + \dots + x_n", "dots"),
        (r"a_1 - \dots + a_n = s", r"\dots", "signs"),
        (r"i \in \{1, 3, \dots, n\}", r"1, 3, \dots, n", "consecutive"),
        (r"n \in \mathbb{N}", r"\mathbb{N}", "may or may not"),
        (r"\sin^{-1} x = 1", r"\sin^{-1}", "inverse"),
        (r"\frac{d^2 y}{dx} = 1", r"{d^2 y}{dx}", "orders"),
        (r"\int x = 1", r"\int", "not understood"),
        (r"x = 1 \lor x = 2", r"\lor", "not understood"),
        (r"\forall x < 1: x = 5", "x < 1", "only an index"),
        (r"x^2 > x \text{ for } 0<x<1", r"\text{ for } 0<x<1", "only an index"),
        ("f^2(x + y) = 1", "f", "function or a factor"),
        (r"\sigma^{-1}(x + y) = 1", r"\sigma", "function or a factor"),
        (r"\operatorname{arctan} x = 1", r"\operatorname{arctan} x", "in brackets"),
        (r"5 \text{ mod } 3 = 2", r"\text{ mod }", "not understood"),
        ("4!=25", "!=", "factorial"),
        ("n!=n(n-1)!", "!=", "factorial"),
        (r"x_3 + \dots + x_1 = 0", r"x_3 + \dots + x_1", "dots"),
        (r"i \in \{3, \dots, 1\}", r"3, \dots, 1", "no integer"),
        (r"\frac{d}{dx}[f(x)] g(x) = 1", "[", "could end with its bracket"),
        (r"\frac{d}{dx}(x + 1) \cdot x = 1", "(", "could end with its bracket"),
        ("0 < x, y < 1", ",", "both names"),
        (r"\sum_{i \ne j} a_i a_j = 2 \sum_{i < j} a_i a_j", r"\sum", "over j too"),
        ("P(1, 2) = P(2, 1)", "1, 2", "not an event"),
        (r"\frac{\delta x^2}{\delta x} = x", r"\delta", "a factor or stand for"),
        ("P(i, j) = P(j, i)", "i, j", "not an event"),
        ("1,500 < 600", "1,500", "group digits"),
        (r"2\frac{1}{2} = 1", r"2\frac", "mixed number"),
        (r"\sum_{i=1} x_i = \sum_{i=0}^n x_i", r"\sum_{i=1} x", "where this range ends"),
        ("x + 1", "", "relation"),
        ("", "", "ends"),
    ],
)
def test_refusals_point_at_the_place(text, place, cause):
    with pytest.raises(ReadError) as refusal:
        read_statement(text)
    error = refusal.value
    assert text[error.start : error.end] == place
    assert cause in error.cause


def test_the_message_underlines_the_place():
    with pytest.raises(ReadError) as refusal:
        read_statement("y = 1/2x")
    assert str(refusal.value).splitlines()[1:] == ["  y = 1/2x", "       ^^^"]


@pytest.mark.parametrize(
    "text",
    [
        "(" * 20_000 + "x" + ")" * 20_000,
        "e^{" * 5_000 + "x" + "}" * 5_000,
        r"\hat" * 5_000 + " x",
        "-" * 5_000 + "x",
        "x" + "/x" * 5_000,
        "9" * (limits.DIGITS + 1),
        "1e999999999",
    ],
    ids=lambda text: text[:8],
)
def test_limits(text):
    with pytest.raises(LimitExceeded):
        read_term(text)
