"""Finding the mathematics in each kind of file, and the line of each step."""

import json
import unicodedata

import pytest
from documents.support import checked

import derive
from derive import limits
from derive.documents import UnreadableDocument
from derive.documents.document import formula_texts

NOTES = "# 제곱\n\n$$\\begin{aligned}\nf &= (a - b)^2 \\\\\n&= a^2 + 2ab + b^2\n\\end{aligned}$$\n"


def claims(text, name="notes.md"):
    return [step.claim for step in checked(text, name).steps]


def outline(report):
    return [(step.line, step.status) for step in report.steps]


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("so $a = b$.", False),
        (r"so \(a = b\).", False),
        (r"so \\(a = b\\).", False),
        ("let $$a$$ be such that $$a = b$$ holds", False),
        ("$$a = b$$", True),
        (r"\[a = b.\]", True),
        (r"\\[a = b\\]", True),
        ("```math\na = b\n```", True),
        ("> $$\n> a = b\n> $$", True),
        ("\\begin{equation}\\label{e}\na = b \\tag{1} \\; ,\n\\end{equation}", True),
        (r"$$\large{ a = b }$$", True),
        (r"$$a \overset{\eqref{x}}{=} b \quad \text{by the rule above}$$", True),
        (r"\begin{eqnarray} a &=& b \nonumber \end{eqnarray}", True),
        (r"$$a = b, \quad i = 1,\ldots,n$$", True),
    ],
)
def test_delimiters_and_decoration(text, display):
    assert [(s.claim, s.display) for s in checked(text).steps] == [("a = b", display)]


@pytest.mark.parametrize(
    "text",
    [
        "```python\nprint('$a = b$')\n```",
        "text\n\n    $a = b$\n",
        "use `$a = b$` for that",
        "<!-- $a = b$ -->",
        r"It costs \$5, so a = b, or \$6.",
        "It costs $5 or\n\nx = 6$.",
        "---\ntitle: $a = b$\n---\n",
        "<!-- derive: skip -->\n$$1 + 1 = 3$$",
        "<!-- derive: off -->\n$$1 = 2$$ $$2 = 3$$\n<!-- derive: on -->",
    ],
)
def test_what_is_skipped(text):
    assert claims(text) == []


def test_skip_covers_one_block_only():
    assert claims("% derive: skip\n\\[1 = 2\\] \\[a = b\\]", "a.tex") == ["a = b"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r"a &= b \\ &\quad + c \\ &= d", ["a = b + c", "b + c = d"]),
        (r"a &= b + \\ & + c", ["a = b + + c"]),
        (r"a &= b & c &= d", ["a = b", "c = d"]),
        (r"& a \\ &= b \\[2pt] -c &= d", ["a = b", "-c = d"]),
        (r"a = b \quad \Rightarrow \quad c \le d", ["a = b", r"c \le d"]),
        (r"a &= \underbrace{b}_{=0} + c", ["a = {b} + c"]),
    ],
)
def test_rows_and_columns(body, expected):
    assert claims(rf"\begin{{align}} {body} \end{{align}}") == expected


def test_a_chain_goes_on_in_the_next_display():
    assert outline(checked("$$y = a + a$$\n$$= 2a$$")) == [(1, "assumed"), (2, "proved")]


def test_tex_macros_comments_and_inputs(tmp_path):
    (tmp_path / "part.tex").write_text("\\be\n\\sq{a+b} =\n a^2 - 2ab + b^2 \\ee\n")
    (tmp_path / "shared.tex").write_text(r"\def\half#1{\frac{#1}{2}}")
    (tmp_path / "main.tex").write_text(
        r"""\newcommand{\sq}[2][2]{\left(#2\right)^{#1}} \DeclareMathOperator{\tr}{tr}
        \def\be{\begin{equation}} \def\ee{\end{equation}} % $1 = 2$
        \begin{verbatim} $2 = 3$ \end{verbatim}
        \[ \half{\tr(A)} + \half{\tr(A)} % a comment = here
           = \tr(A) \]
        \input{part}
        \end{document} $3 = 4$"""
    )
    report = derive.check(
        tmp_path / "main.tex", tmp_path / "part.tex", macros=tmp_path / "shared.tex"
    )
    assert outline(report) == [(5, "proved"), (3, "refuted")]
    assert report.refuted[0].file.endswith("part.tex")


def test_input_stays_inside_the_folder(tmp_path):
    (tmp_path / "outside.tex").write_text("$a = b$")
    (tmp_path / "paper").mkdir()
    (tmp_path / "paper" / "a.tex").write_text("\\input{../outside}\n\\input{missing}")
    report = derive.check(tmp_path / "paper")
    assert not report.steps
    assert [(w.line, w.code) for w in report.warnings] == [(1, "input"), (2, "input")]


def test_a_recursive_input_is_refused(tmp_path):
    (tmp_path / "a.tex").write_text(r"\input{a}")
    with pytest.raises(UnreadableDocument, match="already open"):
        derive.check(tmp_path / "a.tex")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\def\a{\a} \[x = \a\]", "does one call itself"),
        (r"\def\a#1{#1#1#1#1#1#1#1#1} \[x = \a{\a{\a{\a{\a{\a{\a{y}}}}}}}\]", "expand to more"),
        (r"\[x = " + "(" * 20_000 + "y" + ")" * 20_000 + r"\]", "nested"),
        (r"\[x = " + "9" * 9_000 + r"\]", "digits"),
    ],
    ids=["recursion", "growth", "brackets", "digits"],
)
def test_a_formula_past_a_limit_is_unread_and_the_rest_is_checked(text, cause):
    first, second = checked(text + r" \[a + a = 2a\]", "a.tex").steps
    assert (first.status, second.status) == ("unread", "proved")
    assert cause in first.reason


def test_a_notebook_gives_cell_and_line():
    cells = [
        {"cell_type": "code", "source": ["'$1 = 2$'"]},
        {"cell_type": "markdown", "source": NOTES.splitlines(keepends=True)},
    ]
    [step] = checked(json.dumps({"cells": cells}), "a.ipynb").refuted
    assert (step.cell, step.line) == (2, 5)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", b'{"cells": [{"cell_type": "mark', "breaks off"),
        ("a.ipynb", b"[" * 200_000, "notebook"),
        ("a.ipynb", b'{"cells": [{"cell_type": "markdown", "source": [1]}]}', "cell 1"),
        ("a.md", NOTES.encode("euc-kr"), "not UTF-8"),
        ("a.md", NOTES.encode("utf-16"), "UTF-8"),
    ],
    ids=["cut-off", "nested", "malformed", "euc-kr", "utf-16"],
)
def test_unreadable_files_name_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UnreadableDocument, match=cause):
        derive.check(tmp_path / name)


def test_a_file_past_the_size_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 10)
    (tmp_path / "a.md").write_text(NOTES, "utf-8")
    with pytest.raises(UnreadableDocument, match="larger than"):
        derive.check(tmp_path / "a.md")


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + NOTES,
        NOTES.replace("\n", "\r\n"),
        NOTES.replace(" ", "\N{NO-BREAK SPACE}"),
        NOTES.replace("-", "\N{MINUS SIGN}"),
    ],
    ids=["bom", "crlf", "nbsp", "minus"],
)
def test_files_as_people_save_them(tmp_path, saved):
    path = tmp_path / "강의 노트.md"
    path.write_bytes(saved.encode())
    assert outline(derive.check(path)) == [(4, "assumed"), (5, "refuted")]
    assert len(list(formula_texts(path))) == 1


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_korean_is_understood_however_it_is_composed(form):
    text = unicodedata.normalize(form, "전개하면 $$(x + y)^2 = x^2 + y^2$$")
    assert outline(checked(text)) == [(1, "refuted")]
