"""MyST written out as the plain Markdown that every notebook front end reads."""

import inspect
import re
from pkgutil import resolve_name
from textwrap import indent
from urllib.parse import unquote

from markdown_it.tree import SyntaxTreeNode
from pybtex.backends import html, plaintext
from pybtex.richtext import Text
from pybtex.style.formatting.plain import Style

from .sources import Book, Directive, Page, Target, directive_of, parse

ELSEWHERE = "The rest of the book"  # the section where a lone notebook's outward links lead
# Asked for by name, pybtex searches every installed library for a style or a back end, each time.
STYLE = Style()


def anchor(name: str) -> str:
    """Return a place to link to. Front ends differ in the ids that they give to headings."""
    return f'<a id="{name}"></a>'


def cell_id(section: str) -> str:
    """Return the id of the cell that a section opens, within the notebook format's limits."""
    return section.replace(".", "-")[:64]


def folded(summary: str, text: str) -> str:
    return f"<details>\n<summary><b>{summary}</b></summary>\n\n{text}\n\n</details>"


def one_line(formula: str) -> str:
    """Jupyter cuts out a formula before it reads the Markdown, so a box's ">" must not be in it."""
    return " ".join(formula.split())


class Writer:
    """Writes one page's blocks, and notes the works that they cite and the pages that they link.

    An `{eval}` becomes «name», for `freqface.display.notebook.fill`. With `alone`, the notebook
    has no others beside it. Without `solutions`, their boxes are left out.
    """

    def __init__(self, book: Book, page: Page, alone: bool = False, solutions: bool = True):
        self.book, self.page, self.alone, self.solutions = book, page, alone, solutions
        self.cited: set[str] = set()
        self.linked: set[str] = set()

    def refuse(self, what: str) -> ValueError:
        return ValueError(f"book/{self.page.name}.md: a notebook cannot show {what}.")

    def blocks(self, nodes: list[SyntaxTreeNode]) -> str:
        return "\n\n".join(filter(None, map(self.block, nodes)))

    def block(self, node: SyntaxTreeNode) -> str:
        if directive := directive_of(node):
            return self.directive(directive)
        match node.type:
            case "paragraph" | "th" | "td":
                return self.spans(node.children[0])
            case "heading":
                if any(inner.type == "myst_role" for inner in node.walk()):
                    raise self.refuse("a role in a heading")
                place = anchor(node.meta["target"].anchor)
                return f"{'#' * int(node.tag[1])} {self.spans(node.children[0])}{place}"
            case "bullet_list" | "ordered_list":
                return self.items(node)
            case "blockquote":
                return quoted(self.blocks(node.children))
            case "dl" | "dd":
                return self.blocks(node.children)
            case "dt":
                return f"**{self.spans(node.children[0]).replace('**', '')}**"
            case "table":
                head, *rows = (
                    [self.block(cell).replace("|", r"\|") for cell in row.children]
                    for part in node.children
                    for row in part.children
                )
                return "\n".join(f"| {' | '.join(r)} |" for r in (head, ["---"] * len(head), *rows))
            case "math_block":
                return f"$$ {one_line(node.content)} $$"
            case "math_block_label":
                target = self.page.labels[node.info]
                formula = rf"{one_line(node.content)} \tag{{{target.words.strip('()')}}}"
                return f"{anchor(target.anchor)}\n\n$$ {formula} $$"
            case "fence":
                return f"{node.markup}{node.info}\n{node.content}{node.markup}"
            case "hr":
                return "---"
            case "myst_target" | "myst_line_comment":
                return ""
        raise self.refuse(f"the {node.type} {node.content[:60]!r}")

    def items(self, node: SyntaxTreeNode) -> str:
        written = []
        for item in node.children:
            mark = f"{item.info}{item.markup} "
            written.append(mark + indent(self.blocks(item.children), " " * len(mark)).lstrip())
        return ("\n\n" if any("\n\n" in item for item in written) else "\n").join(written)

    def directive(self, box: Directive) -> str:
        if box.name == "glossary":
            return self.blocks(box.body)
        if box.name == "bibliography":
            return self.references(set(self.book.references))
        if box.name == "eval-rst":
            return self.api(box.text)
        if box.name != "admonition" and not box.name.startswith("prf:"):
            raise self.refuse(f"the directive {{{box.name}}}")
        if box.title.startswith("Solution") and not self.solutions:
            return ""
        # Behind a word, a title such as "1. Centre" is not read as a list.
        title = self.blocks(parse(f"Title {box.title}")).removeprefix("Title").strip()
        if box.name.startswith("prf:"):
            kind = f"{box.name.removeprefix('prf:').title()} {box.number}".strip()
            title = f"{kind} ({title})" if title else kind
        place = anchor(box.options["label"]) if "label" in box.options else ""
        if "dropdown" in box.options.get("class", ""):
            return folded(place + title, self.blocks(box.body))
        return quoted(f"{place}**{title}**\n\n{self.blocks(box.body)}")

    def spans(self, node: SyntaxTreeNode) -> str:
        return "".join(map(self.span, node.children))

    def span(self, node: SyntaxTreeNode) -> str:
        match node.type:
            case "text":
                if re.search(r"\{[\w:-]+\}$|[«»$]", node.content):
                    raise self.refuse(f"the stray markup in {node.content!r}")
                return node.content
            case "text_special":
                return "<span>&#36;</span>" if node.content == "$" else node.markup
            case "softbreak":
                return " "  # some front ends would break the line here
            case "hardbreak":
                return "<br>"
            case "em" | "strong":
                return f"{node.markup}{self.spans(node)}{node.markup}"
            case "code_inline":
                pad = " " * (len(node.markup) > 1)
                return f"{node.markup}{pad}{node.content}{pad}{node.markup}"
            case "math_inline":
                return f"${one_line(node.content)}$"
            case "link":
                address = str(node.attrs["href"])
                if address.startswith(("https://", "http://")):
                    return f"[{self.spans(node)}]({address})"
                if address.startswith("source:"):  # a notebook cannot know where the package is
                    return f"`freqface/{address.removeprefix('source:')}`"
                return self.link(self.spans(node), self.find(unquote(address)))
            case "myst_role":
                return self.role(node.meta["name"], node.content)
        raise self.refuse(f"the {node.type} {node.content[:60]!r}")

    def role(self, name: str, content: str) -> str:
        if name == "eval" and content.isidentifier():
            return f"«{content}»"
        if name in ("cite:p", "cite:t", "cite:authors"):
            return self.citation(name, [key.strip() for key in content.split(",")])
        titled = re.fullmatch(r"(.+?) *<(.+)>", content)
        words, label = titled.groups() if titled else ("", content)
        if name == "term":
            return self.link(words or label, self.find(f"term {label.lower()}"))
        if name == "doc":
            return self.link(words, self.find(f"{label}.md"))
        if name in ("eq", "ref", "prf:ref"):
            return self.link(words, self.find(label))
        raise self.refuse(f"the role {{{name}}}`{content}`")

    def find(self, address: str) -> Target:
        """Look up a label, `#label`, `#slug`, `page.md` or `page.md#slug`."""
        file, _, slug = address.partition("#")
        page = self.book.pages.get(file.removesuffix(".md")) if file else self.page
        if page and not slug and file.endswith(".md"):
            return Target(page.name, "", page.title)
        target = page.sections.get(slug) if page else None
        if not (file and slug):
            target = target or self.book.labels.get(slug or file)
        if not target:
            raise self.refuse(f"a link to {address!r}, which leads nowhere")
        return target

    def link(self, words: str, target: Target) -> str:
        words, fragment = words or target.words, target.anchor and f"#{target.anchor}"
        if target.page == self.page.name and fragment:
            return f"[{words}]({fragment})"
        if self.alone:  # download.js turns the link's title into an address, where there is one
            self.linked.add(target.page)
            return f'[{words}](#{ELSEWHERE.replace(" ", "-")} "{target.page}.html{fragment}")'
        # In a notebook that it has only just opened, JupyterLab can find a cell, but no id in one.
        cell = target.section and f"#cell-id={cell_id(target.section)}"
        return f"[{words}]({target.page}.ipynb{cell})"

    def citation(self, role: str, keys: list[str]) -> str:
        forms = {"cite:p": "{}, {}", "cite:t": "{} ({})", "cite:authors": "{}"}
        links = []
        for key in keys:
            if key not in self.book.references:
                raise self.refuse(f"a citation of {key!r}, which is not in references.bib")
            self.cited.add(key)
            entry = self.book.references[key]
            people = entry.persons.get("author") or entry.persons["editor"]
            names = [" ".join(person.prelast_names + person.last_names) for person in people]
            who = f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
            who = Text.from_latex(who).render(plaintext.Backend())
            words = forms[role].format(who, entry.fields.get("year", "n.d."))
            links.append(f"[{words}](#References)")
        return f"({'; '.join(links)})" if role == "cite:p" else "; ".join(links)

    def references(self, keys: set[str]) -> str:
        entries = STYLE.format_entries([self.book.references[key] for key in sorted(keys)])
        return "\n".join(
            f"- {entry.text.render(html.Backend())}".replace("\n", " ") for entry in entries
        )

    def api(self, rst: str) -> str:
        """Write the signature and docstring of each name that autodoc's directives list."""
        names: list[str] = []
        for line in filter(None, map(str.strip, rst.splitlines())):
            if listed := re.fullmatch(r"\.\. auto(?:function|class):: (\S+)", line):
                owner = listed[1] if listed[1].startswith("freqface.") else f"freqface.{listed[1]}"
                names.append(owner)
            elif line.startswith(":members:"):
                names += [f"{owner}.{member}" for member in re.findall(r"\w+", line)[1:]]
            elif line != ".. currentmodule:: freqface":
                raise self.refuse(f"the reStructuredText {line!r}")
        return "\n\n".join(map(documented, names))


def quoted(text: str) -> str:
    return "\n".join(f"> {line}".rstrip() for line in text.split("\n"))


def documented(name: str) -> str:
    """Return a heading, the docstring's summary, and the rest as Python's `help` would show it."""
    thing = resolve_name(name)
    text = re.sub(r":doc:`/book/(\S+)`", r"`\1.ipynb`", inspect.getdoc(thing) or "")
    summary, _, rest = text.partition("\n\n")
    call = name.rpartition(".")[2]
    if callable(thing):
        parameters = inspect.signature(thing).parameters.values()
        bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
        call += re.sub(r"<function (\S+) at \w+>", r"\1", str(inspect.Signature(bare)))
    details = f"{call}\n\n{rest}".strip()
    return f"### {name}\n\n{summary}\n\n```text\n{details}\n```"
