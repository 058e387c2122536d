"""Find the mathematics in a LaTeX file, and in the files that it inputs."""

import re
from pathlib import Path

from derive import limits
from derive.documents.blocks import Page, UnreadableDocument, blanked
from derive.documents.files import read_page
from derive.documents.macros import DEFINERS
from derive.documents.scanner import ENVIRONMENTS, OPENERS, Scanner
from derive.errors import LimitExceeded

_COMMENT = re.compile(r"\\verb\*?([^A-Za-z\s*])[^\n]{0,200}?\1|\\.|%[^\n]*")
_MARK = re.compile(
    rf"""(?P<opener>{OPENERS})|(?P<definer>\\(?:{DEFINERS})(?![A-Za-z]))
    |\\(?:input|include|subfile)(?:\s*\{{(?P<input>[^{{}}\n]{{1,500}})\}}|[ ]+(?P<bare>[\w./-]+))
    |\\usepackage\{{(?P<package>[\w./-]+)\}}
    |\\begin\{{(?P<code>verbatim|Verbatim|lstlisting|minted|comment|tikzpicture)\*?\}}
    |(?P<heading>\\(?:part|chapter|(?:sub)*section|begin\{{(?:exercise|example|problem|question)\}})
        |^\\[a-z]+\{{[^{{}}\n]{{12,200}}\}}(?=\s*\\label))
    |(?P<unused>\\iffalse\b)|(?P<end>\\end\{{document\}})|(?P<comment>%)|(?P<command>\\[A-Za-z]+)|\\.""",
    re.VERBOSE | re.MULTILINE,
)
_ENDS_UNUSED = re.compile(r"\\(?:fi|else)\b")
_OPENS = re.compile(rf"\s*(?:\\\[|\\begin\{{(?:{ENVIRONMENTS})\*?\}})\s*")
_CLOSES = re.compile(r"\s*(?:\\\]|\\end\{\w+\*?\})\s*")


def _without_comments(text: str) -> str:
    """`text` with only the `%` left of each comment."""

    def hidden(match: re.Match[str]) -> str:
        if match[0][0] == "%":
            return "%".ljust(len(match[0]))
        return blanked(match) if match[1] else match[0]

    return _COMMENT.sub(hidden, text)


class TexScanner:
    def __init__(self, scanner: Scanner, folder: Path) -> None:
        self.scanner, self.folder = scanner, folder
        self.open: list[Path] = []
        self.count = 0

    def scan(self, page: Page) -> None:
        scanner, text = self.scanner, _without_comments(page.text)
        self.open.append(Path(page.file).resolve())
        place = done = 0
        while (mark := _MARK.search(text, place)) and not mark["end"]:
            scanner.section += bool(mark["heading"])
            end = self.follow(page, text, mark, text[done : mark.start()] if mark["opener"] else "")
            place = end or mark.end()
            if end or not mark["opener"]:
                if not mark["opener"]:
                    scanner.prose.append(text[done : mark.start() if end else place])
                done = place
        scanner.prose.append(text[done:])
        self.open.pop()

    def follow(self, page: Page, text: str, mark: re.Match[str], prose: str) -> int | None:
        """Deal with what `mark` begins. Returns its end, unless it is only prose."""
        scanner, start = self.scanner, mark.end()
        if mark["opener"] or mark["command"]:
            closer = self.closing(page, text, mark)
            if closer:
                scanner.prose.append(prose)
                first, last = (mark.start(), closer[1]) if "{" in mark[0] else (start, closer[0])
                formula = re.sub(r"(?<!\\)%", " ", text[first:last])
                scanner.add(page, formula, first, display=mark[0] not in ("$", "\\("))
            return closer and closer[1]
        if mark["definer"]:
            return scanner.macros.define(text, mark.start())
        if mark["comment"]:
            stop = text.find("\n", start) if "\n" in text[start : start + 10_000] else start
            scanner.directive(page, start, stop)
            return stop
        if mark["unused"]:
            return end.end() if (end := _ENDS_UNUSED.search(text, start)) else len(text)
        if mark["code"]:
            return max(text.find(f"\\end{{{mark['code']}", start), 0) or len(text)
        if mark["package"] and (self.folder / f"{mark['package']}.sty").is_file():
            self.input(page, mark.start(), f"{mark['package']}.sty")
        elif name := mark["input"] or mark["bare"]:
            self.input(page, mark.start(), name.strip())
        return None

    def closing(self, page: Page, text: str, mark: re.Match[str]) -> tuple[int, int] | None:
        if mark["opener"]:
            return self.scanner.closing(page, text, mark[0], mark.end())
        # Short names for an environment's two ends, as in \be … \ee.
        known = self.scanner.macros.known
        if mark[0] not in known or not _OPENS.fullmatch(known[mark[0]].body):
            return None
        names = [re.escape(name) for name, macro in known.items() if _CLOSES.fullmatch(macro.body)]
        ends = re.compile("|".join([*(rf"{name}(?![A-Za-z])" for name in names), r"\\\]"]))
        end = ends.search(text, mark.end(), mark.end() + limits.FORMULA_LENGTH)
        return end and end.span()

    def input(self, page: Page, place: int, name: str) -> None:
        self.count += 1
        if len(self.open) > limits.MACRO_DEPTH or self.count > limits.INPUT_FILES:
            cause = f"more than {limits.INPUT_FILES:,} files, or {limits.MACRO_DEPTH} deep"
            raise LimitExceeded(f"\\input goes to {cause}")
        try:
            path = self.find(name, Path(page.file).parent)
            if path.resolve() in self.open:
                line, _ = page.locate(place)
                raise LimitExceeded(
                    f"line {line} of {page.file} inputs {name}, which is already open"
                )
            included = read_page(path)
        except UnreadableDocument as error:
            self.scanner.problems.append((page, place, "input", f"{name} is not read: {error}"))
            return
        self.scan(included)

    def find(self, name: str, beside: Path) -> Path:
        try:
            for path in (
                home / (name + end) for home in (self.folder, beside) for end in (".tex", "")
            ):
                if not path.resolve().is_relative_to(self.folder.resolve()):
                    raise UnreadableDocument("it lies outside the document's folder")
                if path.is_file():
                    return path
        except (OSError, ValueError, RuntimeError) as error:
            raise UnreadableDocument("that is not a usable file name") from error
        raise UnreadableDocument("there is no such file")
