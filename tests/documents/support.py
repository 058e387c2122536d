from derive.documents.checking import check_page
from derive.documents.files import page_of


def checked(text, name="notes.md"):
    return check_page(page_of(text, name), {})


def statuses(text, name="notes.md"):
    return [step.status for step in checked(text, name).steps]


def aligned(head, *sides):
    """A chain with each side on a line of its own, from line 2."""
    rows = " \\\\\n".join(f"&= {side}" for side in sides)
    return f"$$\\begin{{aligned}}\n{head} {rows}\n\\end{{aligned}}$$"
