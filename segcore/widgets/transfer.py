"""The Open and Save menus, which carry files between the browser and Python."""

import io
from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from segcore.widgets.page import Frame, asset
from segcore.widgets.worker import Worker

MAX_UPLOAD_BYTES = 200_000_000


class FileMenus(anywidget.AnyWidget):
    """Menu items are (title, key) pairs, and a key goes to the matching callback.

    An upload arrives in pieces, because Jupyter closes the connection on a message over 10 MB.
    """

    _esm = asset("transfer.js")
    uploads = traitlets.List(traitlets.List()).tag(sync=True)
    samples = traitlets.List(traitlets.Unicode()).tag(sync=True)
    downloads = traitlets.List(traitlets.List()).tag(sync=True)
    max_bytes = traitlets.Int(MAX_UPLOAD_BYTES).tag(sync=True)

    def __init__(
        self,
        frame: Frame,
        on_upload: Callable[[str, str, io.BytesIO], None],
        on_sample: Callable[[str], None],
        on_download: Callable[[str], tuple[str, bytes]],
    ) -> None:
        super().__init__(_dom_classes=["segcore-files"])
        self._status = frame.status
        self._on_upload, self._on_sample, self._on_download = on_upload, on_sample, on_download
        self._received = io.BytesIO()
        self._saver = Worker(frame.show_error)
        self._requests: list[dict[str, Any]] = []
        self.on_msg(frame.guarded(self._receive))

    def _receive(self, _: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        if "sample" in message:
            self._on_sample(message["sample"])
        elif "upload" in message:
            self._receive_piece(message, buffers)
        else:
            self._requests.append(message)
            self._saver.submit(self._send_files)

    def _receive_piece(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        name, size = message["name"], message["size"]
        if size > self.max_bytes:
            raise ValueError(
                f"{name} is {size / 1e6:.0f} MB, and the limit is {self.max_bytes / 1e6:.0f} MB."
            )
        if message["offset"] == 0:
            self._received = io.BytesIO()
        if message["offset"] != self._received.tell():
            raise OSError(f"Part of {name} was lost on the way. Please open it again.")
        self._received.writelines(buffers)
        self._status.say(f"Uploading {name}: {self._received.tell() / max(size, 1):.0%}", "busy")
        if self._received.tell() == size:
            file, self._received = self._received, io.BytesIO()
            file.seek(0)
            self._on_upload(message["upload"], name, file)

    def _send_files(self) -> None:
        while self._requests:
            request = self._requests.pop(0)
            self._status.say("Saving at full size…", "busy")
            name, data = self._on_download(request["download"])
            self.send({"name": name, "view": request["view"]}, [data])
            self._status.say(f"Sent {name} to your browser's downloads.")
