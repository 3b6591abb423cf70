"""Take a PNG's text chunks out, as Pillow refuses the picture if one is long or broken."""

import io
import zlib
from contextlib import suppress
from typing import IO

IDS_KEY, NOTES_KEY = "segcore", "segcore notes"  # the first says that the stored values are ids
_KEYWORDS = (IDS_KEY, NOTES_KEY, "Raw profile type exif", "XML:com.adobe.xmp")
_MAX_TEXT = 1 << 25  # bytes; a small chunk can inflate to gigabytes


def split_text(stream: IO[bytes]) -> tuple[IO[bytes], dict[str, str]]:
    """The file without its texts, and those of them that are sound and that we have a use for."""
    kept, texts = [stream.read(8)], {}
    if kept != [b"\x89PNG\r\n\x1a\n"]:
        return stream, {}
    while head := stream.read(8):
        kind, rest = head[4:], stream.read(int.from_bytes(head[:4]) + 4)
        if kind not in (b"tEXt", b"zTXt", b"iTXt"):
            kept += head, rest
            continue
        keyword, _, text = rest[:-4].partition(b"\0")
        key, is_packed = keyword.decode("latin-1"), kind == b"zTXt" or text.startswith(b"\1")
        is_sound = zlib.crc32(kind + rest[:-4]) == int.from_bytes(rest[-4:])
        if is_sound and key in _KEYWORDS and key not in texts:
            with suppress(IndexError, zlib.error):
                text = text[2:].split(b"\0", 2)[2] if kind == b"iTXt" else text[is_packed:]
                text = zlib.decompressobj().decompress(text, _MAX_TEXT) if is_packed else text
                texts[key] = text.decode(errors="replace")
    return io.BytesIO(b"".join(kept)), texts
