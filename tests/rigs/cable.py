"""A loopback relay to a server that can be pulled out and plugged in again."""

import asyncio
import threading
from contextlib import suppress


class Cable:
    def __init__(self, server_port):
        self.sends = 0
        """How many times a client has sent something over a WebSocket."""
        self._server_port = server_port
        self._plugged = True
        self._writers = set()
        self._loop = asyncio.new_event_loop()
        self._listener = self._loop.run_until_complete(asyncio.start_server(self._relay, "127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.sockets[0].getsockname()[1]}"
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def pull(self):
        self._plugged = False
        self._loop.call_soon_threadsafe(self._cut)

    def plug(self):
        self._plugged = True

    def lead_to(self, server_port):
        """As when a name is pointed elsewhere: connections that are open stay where they are."""
        self._server_port = server_port

    def _cut(self):
        for writer in self._writers:
            writer.transport.abort()

    async def _close(self):
        self._plugged = False
        self._listener.close()
        self._cut()
        await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()}, return_exceptions=True)

    async def _relay(self, from_client, to_client):
        with suppress(OSError):
            from_server, to_server = await asyncio.open_connection("127.0.0.1", self._server_port)
            self._writers |= {to_client, to_server}
            if not self._plugged:
                self._cut()
            await asyncio.gather(self._carry(from_client, to_server, up=True), self._carry(from_server, to_client))
        to_client.close()

    async def _carry(self, reader, writer, *, up=False):
        with suppress(OSError):
            while data := await reader.read(65536):
                self.sends += up and not data.startswith(b"GET ")
                writer.write(data)
        writer.close()
