"""The bytes of a text file, unzipped and recoded as UTF-8, in pieces."""

import codecs
import gzip
import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from core.data.readers.options import Ambiguous
from core.notes import Note, Refusal
from core.progress import checkpoint

_GZIP = b"\x1f\x8b"
_LONGEST_LINE = 1 << 16
_DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


class Source:
    def __init__(self, name: str, content: Path | bytes, encoding: str | None) -> None:
        """With no encoding given, it is judged where the file first departs from ASCII, however far down that is."""
        self.name, self._content = name, content
        self.notes: list[Note] = []
        self._size = len(content) if isinstance(content, bytes) else content.stat().st_size
        self._encoding = encoding and _known(encoding)

    def pieces(self, size: int, later_size: int) -> Iterator[tuple[bytes, float]]:
        """Each piece with the share of the file read so far. UTF-8 is passed on unchecked."""
        decoder = None
        first = True
        with io.BytesIO(self._content) if isinstance(self._content, bytes) else self._content.open("rb") as raw:
            zipped = raw.read(2) == _GZIP
            raw.seek(0)
            stream = gzip.GzipFile(fileobj=raw) if zipped else raw
            while piece := stream.read(size if first else later_size if zipped else _to_line_end(raw, later_size)):
                checkpoint()
                if not self._encoding and (not piece.isascii() or (first and b"\0" in piece)):
                    piece += stream.read(4)  # The character in question may be cut in two.
                    self._detect(piece)
                if self._encoding and not self._encoding.startswith("utf-8"):
                    # Bytes that do not decode become bytes that are not UTF-8, and are found with their line later.
                    decoder = decoder or codecs.getincrementaldecoder(self._encoding)("replace")
                    piece = decoder.decode(piece).encode().replace("\ufffd".encode(), b"\xff")
                yield piece.removeprefix(codecs.BOM_UTF8) if first else piece, raw.tell() / max(1, self._size)
                first = False

    def undecodable(self, error: UnicodeDecodeError, first_line: int) -> Ambiguous:
        line = first_line + error.object.count(b"\n", 0, error.start)
        return Ambiguous(
            f"Line {line} of {self.name} is not valid {self._encoding} text. Choose the file's encoding.",
            "encoding",
            ("Name the encoding", "NAME"),
        )

    def _detect(self, piece: bytes) -> None:
        import chardet

        found = chardet.detect(piece, include_encodings=_DETECTED, max_bytes=len(piece))
        self._encoding = _known(found["encoding"] or "utf-8")
        if self._encoding == "cp1252":
            self.notes.append(Note("The text was read as Western European (Windows-1252)."))


def _to_line_end(file: BinaryIO, size: int) -> int:
    """A size that ends a line, so that no leftover need be joined to the next piece, which would copy it."""
    start = file.tell()
    file.seek(start + size)
    rest = file.readline(_LONGEST_LINE)
    file.seek(start)
    return size + len(rest)


def _known(encoding: str) -> str:
    try:
        "".encode(encoding)
        return codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise Refusal(f"“{encoding}” is not a known encoding. Try utf-8, utf-16 or cp1252.") from None
