import re
import subprocess

from exports import HOSTILE, catalog_pages, claimed, program, proof_of, worded

from derive.render import tex

ODD_NAMES = [
    r"x'^{(i)}_j + {\theta^*}^2 + \theta^*_j + \mathbf{w}_{\mathrm{old}} + \boldsymbol{\hat\beta}",
    r"\sqrt[3]{x} + \left|\frac{a}{2}\right| + \mathcal{L} + \tanh^2 x + i_{\mathrm{1}}",
]


def compiled(source, folder):
    """The log of the engine that the source names, which has to succeed and to fit every line."""
    engine = "xelatex" if "xelatex" in source else "pdflatex"
    (folder / "proof.tex").write_text(source, "utf-8")
    command = [program(engine), "-interaction=nonstopmode", "-no-shell-escape", "proof.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=300)
    log = (folder / "proof.log").read_text("utf-8", errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert re.findall(r"Overfull \\hbox.*|Missing character.*|.*multiply defined", log) == []
    return log


def test_the_catalog_and_hostile_words_compile_with_pdflatex(tmp_path):
    words = f"{HOSTILE} σ ≤ é {'w' * 150}"
    proofs = [worded(words), claimed(*(f"{side} = {side}" for side in ODD_NAMES))]
    proofs += [proof_of("softmax", classes=classes) for classes in (12, 90)]
    pages = catalog_pages("en", why=True) + [page for p in proofs for page in p.pages("en")]
    source = tex.document(pages)
    assert source.startswith("% !TeX program = pdflatex\n")
    assert "Output written" in compiled(source, tmp_path)


def test_korean_compiles_with_the_engine_that_it_names(tmp_path):
    source = tex.document(catalog_pages("ko"))
    assert source.startswith("% !TeX program = xelatex\n")
    assert "Output written" in compiled(source, tmp_path)


def test_fragments_paste_together_into_a_plain_article(tmp_path):
    proofs = [proof_of("softmax"), proof_of("sigmoid"), proof_of("softmax", classes=12)]
    body = "".join(proof.to_latex() for proof in proofs)
    labels = re.findall(r"\\label\{(.*?)\}", body)
    assert len(set(labels)) == len(labels) > 25
    assert "documentclass" not in body
    preamble = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    compiled(f"{preamble}\n{body}\\end{{document}}", tmp_path)


def test_one_proof_twice_has_two_sets_of_labels():
    labels = re.findall(r"\\label\{(.*?)\}", tex.fragment(proof_of("sigmoid").pages("en") * 2))
    assert len(set(labels)) == len(labels) == 12


def test_commands_in_a_note_are_text():
    assert r"100\% a\_b \textbackslash{}input\{nothing\} \$x\$ \& \#1" in worded(HOSTILE).to_latex()
