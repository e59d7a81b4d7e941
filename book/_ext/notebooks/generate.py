"""A page as a notebook for readers."""

import ast
import hashlib
import json
import re
from collections.abc import Iterator
from itertools import groupby

from nbformat import NotebookNode, v4

from freqface.display.notebook import GAP, fill

from .markdown import ELSEWHERE, Writer, cell_id, folded
from .sources import Book, Page, tags_of

Printed = dict[str, list[str]]  # for each name, what its {eval}s showed on the page, in order

ZIP = "faces-in-frequency-notebooks.zip"
FOLDED_TAGS = {"hide-input": "Figure code", "remove-input": "Checks of the settings"}
SOLUTION_TAGS = {"solution", "hide-cell"}
KNOWN_TAGS = {*FOLDED_TAGS, *SOLUTION_TAGS, "settings", "remove-cell", "run", "exercise"}
SECTION = re.compile(r'#+ .*<a id="(.+)"></a>')
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}

HOW_TO_RUN = """\
> **To run this notebook** from *Faces in Frequency*, choose **Run ▸ Run All Cells** (in some \
editors, **Run All**). Figures and widgets appear then. Click a collapsed cell to read its code.
>
> **To install what it needs**, get a copy of the book's repository, and run \
`pip install ".[book]"` in its top folder, with Python 3.14. `make lab` does that for \
you. The book's package, `freqface`, is not on PyPI."""

HOW_TO_CHANGE = """\
*Change these settings, and run all the cells again. The results and the numbers in the text will \
follow. The sentences were written for the printed settings, so they may no longer hold.*"""

HOW_TO_GO_ON = f"""\
## {ELSEWHERE}

This notebook was saved alone. The download button at the top of each of the book's pages also \
offers all the notebooks as `{ZIP}`, in which they link to each other. This one refers to:

"""


def make_notebook(
    book: Book,
    page: Page,
    printed: Printed | None = None,
    *,
    alone: bool = False,
    solutions: bool = True,
) -> NotebookNode:
    """Return a page's notebook. `alone` and `solutions` are as for `Writer`."""
    writer = Writer(book, page, alone, solutions)
    waiting = {name: iter(values) for name, values in (printed or {}).items()}
    cells = [v4.new_markdown_cell(HOW_TO_RUN), setup_cell(page)] if page.code else []
    for cell in page.cells:
        if cell.cell_type == "markdown":
            cells += text_cells([writer.block(b) for b in page.blocks[cell.id]], waiting)
        else:
            cells += code_cells(cell, writer)
    if page.name == book.first:
        listed = [book.pages[name] for name in book.order[1:] if name in book.pages]
        lines = [f"- {writer.link('', writer.find(f'{other.name}.md'))}" for other in listed]
        cells.append(v4.new_markdown_cell("## Contents\n\n" + "\n".join(lines)))
    if writer.cited:
        cells.append(v4.new_markdown_cell(f"## References\n\n{writer.references(writer.cited)}"))
    if writer.linked:
        lines = [f"- {book.pages[name].title}: `{name}.ipynb`" for name in sorted(writer.linked)]
        cells.append(v4.new_markdown_cell(HOW_TO_GO_ON + "\n".join(lines)))
    taken = set()
    for number, cell in enumerate(cells):  # no random ids, so that one source gives one file
        opens = SECTION.match(cell.source)
        cell.id = cell_id(opens[1]) if opens else ""
        if not cell.id or cell.id in taken:
            cell.id = f"cell-{number}"
        taken.add(cell.id)
    metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    return v4.new_notebook(cells=cells, metadata={**metadata, "as_generated": digest(cells)})


def digest(cells: list[NotebookNode]) -> str:
    """Return a hash of what a reader can type: running the cells does not change it."""
    typed = [(cell["cell_type"], cell["source"]) for cell in cells if cell["source"]]
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest()


def settings_of(source: str) -> dict[str, str]:
    """Return each name that some code assigns plainly, with the code of its value."""
    return {
        ast.unparse(node.targets[0]): ast.unparse(node.value)
        for node in ast.parse(source).body
        if isinstance(node, ast.Assign)
    }


def collapsed(title: str, source: str) -> NotebookNode:
    """Return a cell of which JupyterLab shows only the first line, and Colab nothing."""
    metadata = {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return v4.new_code_cell(f"# {title}\n{source}", metadata=metadata)


def setup_cell(page: Page) -> NotebookNode:
    settings = settings_of(page.settings.source) if page.settings else {}
    arguments = ", ".join(["globals()", *(f"{name}={value}" for name, value in settings.items())])
    return collapsed(
        "Setup",
        "from freqface.display.notebook import Prose, work_from_the_clone\n\n"
        f"work_from_the_clone()\n_prose = Prose({arguments})  # with the printed settings",
    )


def text_cells(blocks: list[str], printed: dict[str, Iterator[str]]) -> Iterator[NotebookNode]:
    """Yield a Markdown cell for each section. Text that quotes a result is displayed by code."""
    for live, group in groupby(filter(None, blocks), lambda block: bool(GAP.search(block))):
        text = "\n\n".join(group)
        if not live:
            yield from map(v4.new_markdown_cell, re.split(r"\n\n(?=#+ .*</a>)", text))
            continue
        literal = repr(text) if '"""' in text else f'r"""\n{text}\n"""'
        cell = collapsed("Text with numbers from your run", f"_prose.show({literal})")
        values = {name: next(printed[name]) for name in GAP.findall(text) if name in printed}
        cell.outputs = [v4.new_output("display_data", {"text/markdown": fill(text, values)})]
        yield cell


def code_cells(cell: NotebookNode, writer: Writer) -> Iterator[NotebookNode]:
    """Yield what a reader gets for one of the source's code cells."""
    tags = tags_of(cell)
    if "remove-cell" in tags:
        return
    if cell.cell_type != "code" or tags - KNOWN_TAGS:
        raise writer.refuse(f"a {cell.cell_type} cell tagged {sorted(tags)}")
    if tags & SOLUTION_TAGS:
        # As a cell it would run, and so show its answer and replace the reader's own function.
        if writer.solutions:
            code = f"```python\n{cell.source}\n```\n\nTo run it, copy it into a new cell."
            yield v4.new_markdown_cell(folded("Solution: the code", code))
    elif titles := [title for tag, title in FOLDED_TAGS.items() if tag in tags]:
        yield collapsed(titles[0], cell.source)
    else:
        yield v4.new_code_cell(cell.source, metadata={"tags": sorted(tags)} if tags else {})
        if "settings" in tags:
            yield v4.new_markdown_cell(HOW_TO_CHANGE)
