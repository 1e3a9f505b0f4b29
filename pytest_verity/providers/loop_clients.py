"""One async client for each event loop, since a connection belongs to the loop that opened it."""

from __future__ import annotations

import threading
from collections.abc import AsyncGenerator, Callable
from typing import Any


class LoopClients:
    """Makes a client when a loop first needs one, and closes it when that loop shuts down."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make
        self._lives: dict[object, tuple[Any, AsyncGenerator[None, None]]] = {}
        self._making = threading.Lock()

    async def get(self) -> Any:
        """The running loop's client."""
        import asyncio

        loop = asyncio.get_running_loop()
        if loop not in self._lives:
            # Importing an SDK and loading certificates would stall the loop for a second.
            client, life = await asyncio.to_thread(self._enter, loop)
            if life is not None:
                await anext(life)
            return client
        return self._lives[loop][0]

    async def aclose(self) -> None:
        """Close the running loop's client."""
        import asyncio

        if held := self._lives.get(asyncio.get_running_loop()):
            await held[1].aclose()

    def _enter(self, loop: object) -> tuple[Any, AsyncGenerator[None, None] | None]:
        with self._making:
            if loop in self._lives:
                return self._lives[loop][0], None
            client = self._make()
            self._lives[loop] = client, self._life(loop, client)
            return self._lives[loop]

    async def _life(self, loop: object, client: Any) -> AsyncGenerator[None, None]:
        # A loop closes its unfinished async generators as it shuts down.
        try:
            yield
        finally:
            del self._lives[loop]
            await client.close()
