"""Lists of hosts, as `verity_live_hosts` and `verity_recorded_hosts` give them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

from pytest_verity.errors import SettingsError

_HOST_AND_PORT = re.compile(
    r"(?:(?P<name>\w[\w.-]*)|\[(?P<ipv6>[0-9a-f:.]+)\])(?::(?P<port>\d{1,5}))?", re.ASCII
)


class Hosts:
    """The entries of the ini option `option`. A host with no port is listed for every port."""

    def __init__(self, option: str, entries: Sequence[str]) -> None:
        self._addresses: set[tuple[str, int | None]] = set()
        for entry in entries:
            found = _HOST_AND_PORT.fullmatch(entry.strip().lower())
            port = int(found["port"]) if found and found["port"] else None
            if found is None or not (port is None or 0 < port < 2**16):
                raise SettingsError(
                    f"{option} {entry!r} is not a host or host:port. Give one on each "
                    "line, such as search.example.com or localhost:8000, with no scheme, path "
                    "or wildcard"
                )
            self._addresses.add((found["name"] or found["ipv6"], port))

    def __contains__(self, url: str) -> bool:
        parts = urlsplit(url)
        port = parts.port or (443 if parts.scheme in ("https", "wss") else 80)
        return not self._addresses.isdisjoint([(parts.hostname, port), (parts.hostname, None)])

    def shared_with(self, other: Hosts) -> str | None:
        """The name in an entry that both lists have, if there is one."""
        return min((host for host, _ in self._addresses & other._addresses), default=None)

    def any_under(self, domain: str) -> bool:
        """Whether the domain, or one of its subdomains, is listed."""
        return any(f".{host}".endswith(f".{domain}") for host, _ in self._addresses)
