"""A document's id or link as an asker or a model may see it."""

from __future__ import annotations

import re
from pathlib import PureWindowsPath

_LOCAL_SCHEME = re.compile(r"file:|[a-z][\w+.-]*://(?=/)", re.IGNORECASE)  # such as sqlite:///
_LOGIN = re.compile(r"(?<=://)(?:[^/?#]*|[^/?#:]*:[^/]*)@")
_QUERY_OR_FRAGMENT = re.compile(r"[?#].*", re.DOTALL)
# With no scheme, only a value tells a link's query from a name such as "Why?" or "faq.md#2".
_PARAMETERS = re.compile(r"[?#]\S*=.*", re.DOTALL)


def public_name(document_id: str) -> str:
    """The id without this machine's folders, or a link's login and query.

    `/srv/kb/faq.md` becomes `faq.md`. A path inside the project, such as `help/faq.md`, stays.
    """
    local = _LOCAL_SCHEME.match(document_id)
    if "://" in document_id and not local:
        return public_link(document_id)
    name = _PARAMETERS.sub("", document_id[local.end() if local else 0 :])
    path = PureWindowsPath(name)  # it takes either kind of slash
    is_outside = path.root or ".." in path.parts or name.startswith("~")
    return path.name if local or is_outside else name


def public_link(url: str) -> str:
    """The link without its login, query and fragment. Empty for one to a file on this machine."""
    return "" if _LOCAL_SCHEME.match(url) else _QUERY_OR_FRAGMENT.sub("", _LOGIN.sub("", url))
