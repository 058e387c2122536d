import pytest
from applying import begun, gives, table

from derive.errors import DeriveError
from derive.steps import recognize, set_index, substitute, use_lemma


@table(
    (r"A = \pi r^2; V = A h", substitute("A1"), r"V = \pi r^2 h"),
    ("x = a + b; c - x + 2 x", substitute("A1"), "= c - (a + b) + 2 (a + b)"),
    ("x = 2; y = 3; x + y", substitute("A1", "A2"), "= 2 + 3"),
    ("a + b = 1; b + c + a", substitute("A1"), "= 1 + c"),
    (r"a b = 6; \frac{b c a}{2}", substitute("A1"), r"= \frac{6 c}{2}"),
    ("let f(t) = t^2 + 1; f(f(a))", substitute(1), "= (a^2 + 1)^2 + 1"),
    ("f(a) = 2 a; f(b) = c", substitute("A1"), "2 b = c"),
    (r"n = 3; \sum_{k=1}^{n} a_k", substitute("A1"), r"= \sum_{k=1}^{3} a_k"),
    (
        r"\forall i \in \{1, \dots, n\}: y_i = 2 x_i; \sum_{k=1}^{n} y_k",
        substitute("A1"),
        r"= \sum_{k=1}^{n} 2 x_k",
    ),
    (
        r"k \in \{1, \dots, n\}; c = a_k; \sum_{k=1}^{n} c a_k",
        substitute("A2"),
        r"= \sum_{i=1}^{n} a_k a_i",
    ),
    (r"let m = \frac{a + b}{2}; \left(\frac{b + a}{2}\right)^2 - a b", recognize(1), "= m^2 - a b"),
    ("let g(t) = e^{-t}; e^{a - b}", recognize(1), "= g(b - a)"),
    ("c = 1; 1 + x_1^1", recognize("A1"), "= c + x_1^1"),
    (r"\forall k \in \{1, \dots, n\}: a_{k+1} = 2 a_k", set_index("k", 1), "a_2 = 2 a_1"),
    (r"\forall k \in \{1, \dots, n\}: \frac{v_k}{v_1} = r_k", set_index("k", 1), "r_1 = 1"),
)
def test_move_writes_the_line(lines, move, expected):
    gives(lines, move, expected)


@table(
    ("x = 2; y + 1", substitute("A1"), "does not occur"),
    ("x < 2; x + 1", substitute("A1"), "not an equation"),
    (r"k \in \{1, \dots, n\}; a_k = 0; \sum_{k=1}^{n} a_k", substitute("A2"), "does not occur"),
    (r"\forall i \in \{2, \dots, n\}: y_i = 0; \sum_{k=1}^{n} y_k", substitute("A1"), "failed"),
    (r"x = 2; \frac{d}{dx} x^2", substitute("A1"), "failed"),
    ("x = 2; y + 1", substitute("A7"), "no line"),
    ("a_k = 2", set_index("k", 1), "not every k"),
    (r"\forall k \in \{1, \dots, n\}: a_k > 0", set_index("k", "n + 1"), "failed"),
    ("x = 1", use_lemma("bayes"), "one Proof"),
)
def test_move_is_refused(lines, move, expected):
    d = begun(lines)
    with pytest.raises(DeriveError, match=expected):
        d.apply(move)
