"""Find the links, addresses and names from code in a text: what must be copied to the letter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from pytest_verity.text import listed
from pytest_verity.text.markdown import CODE
from pytest_verity.text.patterns import pattern

Kind = Literal["link", "email", "phone", "code"]


class Identifier(NamedTuple):
    """One link, address or name from code, and where it stands."""

    kind: Kind
    start: int
    end: int
    text: str


_DOMAIN_ENDS = "com|org|net|edu|gov|io|co|dev|app|ai|info|eu|uk|de|fr|es|ca|au|example"
_IN_LINK = r"[^\s<>\"'`*|\[\]()«»„“”‘’—–،؛।\u0e00-\u0eff\u3000-\ud7af\uff00-\uffef]"
_LINK_TAIL = rf"(?:{_IN_LINK}|\({_IN_LINK}*+\))*(?<![.,;:!?_”’])"
_ADDRESSES = (
    r"(?P<email>[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)+)"
    rf"|(?P<link>(?:[A-Za-z]{{2,10}}://|www\.){_LINK_TAIL}"
    rf"|(?:[\w-]{{1,63}}+\.){{1,5}}(?:{_DOMAIN_ENDS})(?![\w(]|\.\w)(?:/{_LINK_TAIL})?"
    r"|(?<=\]\()(?!mailto:|tel:|#)[^\s()]++(?=\)))"
    r"|(?P<phone>\+(?=(?:[ .()-]{0,2}\d){8})\d++(?: ?\(\d++\) ?\d++|[ .-]\d++)(?:[ .-]\d\d++){0,5}"
    r"|\+\d{8,15}"
    r"|(?!\d{1,3}(?:[ .]\d{3})+(?![\d-]))(?:1-)?"
    r"(?:\(\d{2,5}\) ?|\d{2,5}[ .-])\d{3,4}[ .-]\d{3,4}(?!\d))"
)
_FLAG = r"--[A-Za-z][\w-]*+"
_VERSION = r"v?\d++(?:\.\d++){2,}+(?<!\.\d{3})(?<!\.\d{4})"  # but not "1.250.000" or "3.4.2025"
# These are numbers with a prefix, not codes: "Q3", "v8", "FY2024", "USD40", "2x4", "14h30".
_NUMBER_WITH_LETTERS = r"(?:[QHvVx]|FY|USD|EUR|GBP|No|Rs)\d++\b|(?!0x)\d++(?:x|h|ft|m)\d|\d\dT\d\d:"
_IN_PROSE = pattern(
    rf"(?<![A-Za-z\d_])(?:{_ADDRESSES}|(?P<code>(?<!-){_FLAG}|{_VERSION}"
    r"|(?<![^\s(])/[A-Za-z][\w.{}-]*+(?:/[\w.{}-]++)+(?<!\.)"  # a path
    r"|[A-Za-z][A-Za-z\d]++(?:\.[a-z][a-z\d_]++|_[A-Za-z\d]++)+"  # snake_case, or a dotted name
    r"|(?<=code )[A-Z]{4,}+\b"  # a voucher's
    rf"|(?!{_NUMBER_WITH_LETTERS})(?:[A-Z]{{1,6}}-|\d*+[A-Za-z]++)\d[A-Za-z\d]*+"
    r"(?:-[A-Z]*+\d[A-Z\d]*+)*+))",  # "W200", "INV-20871"
    re.ASCII,
)
_IN_CODE = pattern(
    r"(?P<placeholder><[\w -]{1,40}>|\{\w+\})"
    r"|(?P<prose>(?<!\S)(?:#|//) .*|(?<![\w\"'])(?P<quote>[\"'])\w++[,:!]? [^\"'\n]*+(?P=quote))"
    rf"|(?<![\w\\])(?:{_ADDRESSES}|(?P<code>{_FLAG}|(?<!\S)-[A-Za-z]\w*+|{_VERSION}"
    r"|[A-Za-z_]\w*+(?:-[A-Za-z]\w*+)*+))",
    re.ASCII,
)
# Every identifier has one of these, so most sentences need no closer look.
_SIGN = pattern(r"`|@|_|/|~|--|\]\(|\.[A-Za-z]|www\.\w|code [A-Z]")
_SIGN_IN_DIGITS = pattern(r"\d(?:(?<=[A-Za-z+].)|(?<=[A-Za-z]-.)|\.\d+\.\d|\d\d[ .-]\d{3})")

# Words of programming languages and shells, which no document needs to vouch for.
_KEYWORDS = listed(
    "and as assert async await break case catch class const continue def default del do done elif "
    "else end esac except export extends false fi finally fn for from func function if import in "
    "is lambda let new nil none not null or package pass private public raise return self static "
    "switch then this throw true try typeof undefined use var void while with yield "
    "bool boolean dict float int len list main number open print println range set str string "
    "console log require exception error os environ getenv process env json "
    "select where order by group insert into values update join on limit "
    "bash cat cd curl echo grep ls mkdir npm pip install python sh sudo"
)
_CURL_FLAGS = listed("-X -H -d")  # how any manual's request is written as a command
_PLACEHOLDER = pattern(r"(?:your|my|example)[-_]|x{3,}|.\Z", re.IGNORECASE)
# In these, `name = ...` makes a variable. In a configuration file it names a setting.
_PROGRAMS = listed("python py javascript js typescript ts java go ruby rust php csharp kotlin")
_DEFINED = pattern(
    r"\b(?:as|def|class|for|function|const|let|var|catch) \(?(\w+)|^[ \t]*+(\w+) :?= ", re.MULTILINE
)


def find(text: str) -> list[Identifier]:
    """The identifiers in Markdown, in order.

    In prose, only what looks like code counts. Between backticks or fences every name does,
    except keywords, placeholders and the variables that the code itself defines.

    Example:
        >>> [each.text for each in find("Run `sync --all` on the W200, or see example.com/help.")]
        ['sync', '--all', 'W200', 'example.com/help']
    """
    if not (_SIGN.search(text) or _SIGN_IN_DIGITS.search(text)):
        return []
    found: list[Identifier] = []
    at = 0
    for code in CODE.finditer(text):
        found += _in_prose(text, at, code.start())
        found += _in_code(text, code)
        at = code.end()
    return found + list(_in_prose(text, at, len(text)))


def _identifier(found: re.Match[str]) -> Identifier:
    kinds: tuple[Kind, ...] = ("email", "link", "phone", "code")
    return Identifier(next(kind for kind in kinds if found[kind]), *found.span(), found[0])


def _in_prose(text: str, start: int, end: int) -> Iterator[Identifier]:
    return map(_identifier, _IN_PROSE.finditer(text, start, end))


def _in_code(text: str, code: re.Match[str]) -> Iterator[Identifier]:
    start, end = code.span("inline" if code["inline"] else "block")
    own: set[str] = set()
    if code["language"] and code["language"].lower() in _PROGRAMS:
        own = {declared or assigned for declared, assigned in _DEFINED.findall(code["block"])}
    if "curl " in code[0]:
        own |= _CURL_FLAGS
    for found in _IN_CODE.finditer(text, start, end):
        if found["placeholder"]:
            continue
        # A comment or a message is prose.
        names = _in_prose(text, *found.span()) if found["prose"] else [_identifier(found)]
        for name in names:
            # `logger.info` and `run[0](event)` are no links, nor is a row of digits a phone.
            if name.kind == "phone" or (name.kind == "link" and "/" not in name.text):
                name = name._replace(kind="code")
            is_free = name.text in own or name.text.lower() in _KEYWORDS
            if not (is_free or (name.kind == "code" and _PLACEHOLDER.match(name.text))):
                yield name
