"""The text of a document's file: plain text as it is, HTML as Markdown, and a PDF's words.

Each library is imported when a file of its kind is first read.
"""

from __future__ import annotations

import copy
import re
import threading
import warnings
from contextlib import closing
from pathlib import Path
from typing import Any

from pytest_verity import files
from pytest_verity.files import Unreadable

HTML_SUFFIXES = (".html", ".htm", ".xhtml")
PDF_SUFFIX = ".pdf"

# What a reader of the page doesn't see, and the site's menus.
_UNSEEN = "head, script, style, template, noscript, svg, img, nav"
_PDFIUM = threading.Lock()  # the library is not safe for threads
# PDFium joins the halves of a word that is broken over two lines, and leaves one of these between.
_HYPHENATION = re.compile("[\x02\ufffe]")
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f]")


def read_document(path: Path) -> str:
    """The text of an evidence file, by its suffix. Raises `Unreadable`."""
    suffix = path.suffix.lower()
    if suffix == PDF_SUFFIX:
        return _pdf_text(files.read_bytes(path))
    if suffix in HTML_SUFFIXES:
        return _html_text(files.read_bytes(path))
    return files.read_text(path)


def _html_text(data: bytes) -> str:
    from bs4 import BeautifulSoup
    from bs4.dammit import EncodingDetector
    from markdownify import MarkdownConverter

    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    is_legacy = declared and not declared.startswith(("utf", "iso-8859-1", "windows-1252", "us-"))
    with warnings.catch_warnings(action="ignore"):  # such as that XHTML looks like XML
        page = BeautifulSoup(data if is_legacy else files.decode(data), "lxml")
    for element in page.select(_UNSEEN):
        element.extract()
    for table in page.select("table:has([rowspan])"):
        _repeat_tall_cells(table)
    converter = MarkdownConverter(
        heading_style="ATX",
        bullets="-",
        strip=["b", "strong", "i", "em"],
        escape_asterisks=False,
        escape_underscores=False,
        sup_symbol="<sup>",  # or ten cubed would read as 103
        table_infer_header=True,
        wrap=True,  # with no width, each paragraph becomes one line
        wrap_width=None,
    )
    try:
        text: str = converter.convert_soup(page).strip()
    except RecursionError:
        raise Unreadable("is nested too deeply") from None
    if not text:
        raise Unreadable("has no text; if a script fills the page, save it from a browser")
    return text


def _repeat_tall_cells(table: Any) -> None:
    """Copy a cell into each row that it spans. Markdown would move the cells beside it left."""
    rows = [row for row in table.find_all("tr") if row.find_parent("table") is table]
    owed: dict[int, tuple[Any, int]] = {}  # by column: the cell, and how many more rows it spans
    for row in rows:
        own, column = [cell.extract() for cell in row.find_all(["td", "th"], recursive=False)], 0
        while own or column in owed:
            if column in owed:
                cell, more = owed.pop(column)
            else:
                cell, more = own[0], _span(own.pop(0), "rowspan") - 1
            if more:
                owed[column] = cell, more - 1
            row.append(copy.copy(cell))
            column += _span(cell, "colspan")


def _span(cell: Any, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(int(value), 1) if value.isdecimal() else 1


def _pdf_text(data: bytes) -> str:
    import pypdfium2

    if files.PDF_MARK not in data[:1024]:
        raise Unreadable("is not a PDF, although its name ends in .pdf")
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            pages = [page.get_textpage().get_text_bounded().strip() for page in document]
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise Unreadable("is an encrypted PDF; save a copy with no password") from None
        raise Unreadable("is a damaged PDF, perhaps one that was cut short") from None
    # A cover or a blank page has no text either, so a few may lack it.
    if (empty := pages.count("")) * 2 > len(pages):
        raise Unreadable(
            f"has no text on {empty} of its {len(pages)} pages, so it may be a scan; "
            "put it through text recognition (OCR) first"
        )
    text = files.with_plain_newlines("\n\n".join(filter(None, pages)))
    return _CONTROL.sub(" ", _HYPHENATION.sub("-", text))
