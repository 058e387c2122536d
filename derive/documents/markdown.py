"""Find the mathematics in Markdown and in plain text."""

import re
from functools import cache
from typing import TYPE_CHECKING

from derive.documents.blocks import Page, blanked
from derive.documents.scanner import OPENERS, Scanner

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MARK = re.compile(
    rf"""(?P<opener>\\\\[\[(]|{OPENERS})|\\.|(?P<comment><!--)|(?P<heading>^\#{{1,6}}[ \t])
    |(?P<code>`+|<(?:pre|code|script|style)\b|\{{%-?\s*highlight)""",
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"\A---\n(?=[\w-]+:).*?\n---$", re.DOTALL | re.MULTILINE)
_MAYBE_CODE = re.compile(r"```|~~~|^[ >]*(?:    |\t)", re.MULTILINE)
_PROOF_HEADING = re.compile(r"[ *_]*(?:Proof|Solution|증명|풀이)")
_MATH_FENCE = re.compile(r"\{?math\}?")
_ESCAPES = {"\\_": " _", "\\*": " *", "&lt;": "   <", "&gt;": "   >", "&amp;": "    &"}
_ESCAPE = re.compile("|".join(map(re.escape, ["\\\\", *_ESCAPES])))


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").disable(["inline", "text_join", "html_block"])
    parser.parse("")  # compiles its rules, which is the only part that threads could race on
    return parser


def _without_code(text: str, *, indented: bool) -> str:
    """`text` with its code blocks blanked, and its math fences as `$$`."""
    if not _MAYBE_CODE.search(text):
        return text
    lines, in_math = text.split("\n"), False
    seen = 0
    for token in _parser().parse(text):
        if token.type not in ("fence", "code_block") or not token.map:
            continue
        first, last = token.map
        in_math ^= sum(line.count("$$") for line in lines[seen:first]) % 2 == 1
        seen = first
        if token.type == "fence" and _MATH_FENCE.fullmatch(token.info.strip()):
            for number in {first, last - 1}:
                lines[number] = "$$".ljust(len(lines[number]))[: len(lines[number])]
        elif token.type == "fence" or (indented and not in_math and not _is_math(token.content)):
            lines[first:last] = [" " * len(line) for line in lines[first:last]]
    return "\n".join(lines)


def _is_math(indented: str) -> bool:
    return indented.lstrip().startswith(("$$", "\\[", "\\begin", "\\end", "&"))


def scan_markdown(scanner: Scanner, page: Page, *, plain: bool = False) -> None:
    text = _without_code(_FRONT_MATTER.sub(blanked, page.text), indented=not plain)
    place = done = 0
    jekyll = False
    while mark := _MARK.search(text, place):
        place = mark.end()
        if mark["heading"]:
            scanner.section += not _PROOF_HEADING.match(text, place)
            continue
        if mark["comment"] or mark["code"]:
            end = _end_of_aside(scanner, page, text, mark)
            scanner.prose.append(text[done : mark.start()])
            place = done = end
        elif mark["opener"] and (closer := scanner.closing(page, text, mark[0], place)):
            scanner.prose.append(text[done : mark.start()])
            start, end = (mark.start(), closer[1]) if "begin" in mark[0] else (place, closer[0])
            before = text[max(mark.start() - 200, 0) : mark.start()].rpartition("\n")[2]
            formula = _unescaped(text[start:end], mark[0], quoted=before.lstrip().startswith(">"))
            after = text[closer[1] : closer[1] + 200].partition("\n")[0]
            inline = mark[0] == "$" or mark[0].endswith("(")
            if mark[0] == "$$" and _is_in_sentence(before, formula, after):
                # Jekyll writes inline mathematics with $$ too. A lone term shows that habit.
                inline = jekyll = jekyll or not re.search(r"[=<>]|\\[lg]e", formula)
            scanner.add(page, formula, start, display=not inline)
            place = done = closer[1]
    scanner.prose.append(text[done:] + "\n\n")


def _end_of_aside(scanner: Scanner, page: Page, text: str, mark: re.Match[str]) -> int:
    """Where the comment or the code that `mark` opens ends."""
    opener, start = mark[0], mark.end()
    if opener.startswith("`"):
        span = re.compile(rf"(?<!`){opener}(?!`)|\n\s*\n").search(text, start, start + 2_000)
        return span.end() if span and span[0] == opener else start
    closer = {"<!": "-->", "{%": "endhighlight"}.get(opener[:2], f"</{opener[1:]}")
    end = -1 if (page, closer) in scanner.unclosed else text.find(closer, start)
    if end < 0:
        scanner.unclosed.add((page, closer))
        return start
    if mark["comment"]:
        scanner.directive(page, start, end)
    return end + len(closer)


def _is_in_sentence(before: str, formula: str, after: str) -> bool:
    in_sentence = re.search(r"\w", before.rpartition("$$")[2]) or re.match(r"[\s,.]*\w", after)
    return bool(in_sentence) and "\n" not in formula and "\\begin" not in formula


def _unescaped(formula: str, opener: str, *, quoted: bool) -> str:
    """The formula without what Markdown made its writer add, at the same length."""
    if quoted:
        formula = re.sub(r"(?<=\n)[ \t]*(?:>[ \t]*)+", blanked, formula)
    if opener.startswith("\\\\") and not re.search(r"(?<!\\)\\[A-Za-z]", formula):
        formula = re.sub(
            r"\\\\\\\\|\\\\(?=[^\s&\\])", lambda m: m[0][len(m[0]) // 2 :].rjust(len(m[0])), formula
        )
    elif opener.startswith("\\\\"):
        formula = re.sub(r"(?<!\\)\\\\(?=[{},;|!])", r" \\", formula)
    return _ESCAPE.sub(lambda escape: _ESCAPES.get(escape[0], escape[0]), formula)
