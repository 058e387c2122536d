"""Check files, folders and streams."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from derive.documents import warnings
from derive.documents.blocks import Page, UnreadableDocument
from derive.documents.document import open_document, read_macros
from derive.documents.files import documents_in, read_page
from derive.documents.judge import Judge
from derive.documents.macros import Macro
from derive.documents.notation import Notation
from derive.documents.passages import read_passages
from derive.documents.report import CheckWarning, FileError, Place, Report, excerpt
from derive.errors import DeriveError

AnyPath = str | os.PathLike[str]


def check(*paths: AnyPath | Iterable[AnyPath], macros: AnyPath | Iterable[AnyPath] = ()) -> Report:
    """Check the derivations in Markdown, text, LaTeX and notebook files, and in folders of them.

    `macros` names LaTeX files whose definitions hold in every document. A file that cannot be read
    is listed in the report's `errors`; if no file can be read, that is raised instead.
    """
    files = documents_in(path for group in paths for path in _listed(group))
    report = merged(reports(files, load_macros(_listed(macros))))
    if report.errors and not report.files:
        raise UnreadableDocument(": ".join(report.errors[0]))
    return report


def _listed(paths: AnyPath | Iterable[AnyPath]) -> list[AnyPath]:
    return [paths] if isinstance(paths, str | os.PathLike) else list(paths)


def load_macros(paths: Iterable[AnyPath]) -> dict[str, Macro]:
    known: dict[str, Macro] = {}
    for path in map(Path, paths):
        try:
            known |= read_macros(path, known)
        except DeriveError as error:
            raise UnreadableDocument(f"{path}: {error}") from error
    return known


def reports(files: list[Path], macros: dict[str, Macro], jobs: int = 1) -> Iterator[Report]:
    """A report for each file, in order. More than one job means as many processes."""
    work = partial(_check_file, macros)
    if min(jobs, len(files)) < 2:
        yield from map(work, files)
        return
    import multiprocessing
    import signal

    ignore_interrupt = signal.signal, (signal.SIGINT, signal.SIG_IGN)
    with multiprocessing.Pool(min(jobs, len(files)), *ignore_interrupt) as pool:
        yield from pool.imap(work, files)


def _check_file(macros: dict[str, Macro], path: Path) -> Report:
    return check_source(str(path), partial(read_page, path), macros)


def check_source(name: str, read: Callable[[], Page], macros: dict[str, Macro]) -> Report:
    try:
        return check_page(read(), macros)
    except DeriveError as error:
        return Report(errors=(FileError(name, str(error)),))


def check_page(page: Page, macros: dict[str, Macro]) -> Report:
    document = open_document(page, macros)
    passages = read_passages(document)
    notation = Notation(passages)
    found = warnings.case_twins(passages, notation)
    found += (warning for passage in passages for warning in warnings.of_passage(passage))
    for where, offset, code, message in document.problems:
        place = Place(where.file, where.locate(offset)[0], where.cell)
        found.append(CheckWarning(place, code, message, excerpt(where, offset, offset + 2)))
    once: dict[tuple[Place, str], CheckWarning] = {}
    for warning in sorted(found, key=lambda warning: warning.place.order):
        once.setdefault((warning.place, warning.message), warning)
    steps = Judge(notation).run(passages)
    return Report(tuple(steps), tuple(once.values()), files=(page.file,))


def merged(parts: Iterable[Report]) -> Report:
    """One report of them all. A file that another one inputs is told of only as part of that."""
    found = list(parts)
    inputs = {
        os.path.realpath(name)
        for part in found
        for name in {step.file for step in part.steps} - set(part.files)
    }
    own = [part for part in found if inputs.isdisjoint(map(os.path.realpath, part.files))]
    return Report(
        tuple(step for part in own for step in part.steps),
        tuple(warning for part in own for warning in part.warnings),
        tuple(error for part in found for error in part.errors),
        tuple(file for part in found for file in part.files),
    )
