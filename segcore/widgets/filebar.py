"""Opening and saving from the toolbar, with a question before any strokes are replaced."""

import io
from pathlib import PurePath
from typing import TYPE_CHECKING

import ipywidgets as widgets

from segcore import samples
from segcore.files import read_image, read_seeds
from segcore.widgets.document import Document, document
from segcore.widgets.page import Text, group, set_visible
from segcore.widgets.transfer import FileMenus

if TYPE_CHECKING:
    from segcore.widgets.scribbler import Scribbler

UPLOADS = [["Your photo…", "photo"], ["Seeds…", "seeds"], ["Seeds, as a trimap…", "trimap"]]


class FileBar:
    """The part of a Scribbler that deals in files. It has two widgets: `menus` and `question`."""

    def __init__(self, board: "Scribbler") -> None:
        self._board = board
        self.menus = FileMenus(board, self._upload, self._sample, self._download)
        self.menus.uploads, self.menus.samples = UPLOADS, list(samples.NAMES)
        self._text = Text()
        replace = widgets.Button(description="Replace", button_style="warning")
        keep = widgets.Button(description="Keep my strokes")
        board.watch(replace, self._replace)
        board.watch(keep, self._keep)
        self.question = group("question", self._text, replace, keep)
        self.dismiss()

    def list_downloads(self) -> None:
        cutouts = [[f"Cut-out: {pen.name}", str(pen.label)] for pen in self._board.pens.values()]
        self.menus.downloads = [["Labels", "labels"], ["Seeds", "seeds"], *cutouts]

    def dismiss(self) -> None:
        self._offered: Document | None = None
        set_visible(self.question, False)

    def _sample(self, name: str) -> None:
        self._offer(document(samples.load(name)), name)

    def _upload(self, kind: str, name: str, file: io.BytesIO) -> None:
        try:
            if kind == "photo":
                offered = document(read_image(file), name=name)
            else:
                seeds = read_seeds(file, self._board.image, trimap=kind == "trimap" or None)
                offered = self._board.document.with_seeds(seeds)
        except (ValueError, OSError) as error:
            advice = " Or choose Open ▸ Seeds, as a trimap." if "trimap=True" in str(error) else ""
            raise ValueError(f"{name} was not opened. {error}{advice}") from error
        self._offer(offered, name)

    def _offer(self, offered: Document, name: str) -> None:
        self._offered = offered
        if self._board.has_own_strokes:
            self._text.say(f"Opening {name} replaces your strokes. Save ▸ Seeds keeps a copy.")
            self._board.status.say("Replace your strokes, or keep them?", "hint")
            set_visible(self.question, True)
        else:
            self._replace()

    def _replace(self) -> None:
        if self._offered:
            self._board.open_document(self._offered)

    def _keep(self) -> None:
        self.dismiss()
        self._board.status.say("Your strokes are kept.")

    def _download(self, key: str) -> tuple[str, bytes]:
        board, file = self._board, io.BytesIO()
        if key == "labels":
            board.save_labels(file)
        elif key == "seeds":
            board.save_seeds(file)
        else:
            board.save_cutout(file, int(key))
            key = f"cutout-{key}"
        return f"{PurePath(board.document.name).stem or 'image'}-{key}.png", file.getvalue()
