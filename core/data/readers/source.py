"""The bytes of a text file, unzipped and recoded as UTF-8, in pieces."""

import codecs
import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from core.data.readers.options import Ambiguous
from core.notes import Note, Refusal
from core.progress import checkpoint

_GZIP = b"\x1f\x8b"
_SAMPLE_BYTES = 1 << 17
_DETECTED = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


class Source:
    def __init__(self, name: str, content: Path | bytes, encoding: str | None) -> None:
        self.name, self._content = name, content
        self._size = len(content) if isinstance(content, bytes) else content.stat().st_size
        try:
            chosen = encoding or self._detect()
            "".encode(chosen)
            self.encoding = codecs.lookup(chosen).name
        except LookupError:
            raise Refusal(f"“{encoding}” is not a known encoding. Try utf-8, utf-16 or cp1252.") from None
        guessed = encoding is None and not self.encoding.startswith("utf")
        self.notes = [Note("The text was read as Western European (Windows-1252).")] if guessed else []

    def pieces(self, size: int, later_size: int) -> Iterator[tuple[bytes, float]]:
        """Each piece with the share of the file read so far. UTF-8 is passed on unchecked."""
        decoder = None if self.encoding.startswith("utf-8") else codecs.getincrementaldecoder(self.encoding)()
        line, mark = 1, codecs.BOM_UTF8
        with self._open() as (stream, raw):
            while piece := stream.read(size):
                checkpoint()
                if decoder is not None:
                    try:
                        piece = decoder.decode(piece).encode()
                    except UnicodeError as error:
                        raise self.undecodable(error, line) from None
                    line += piece.count(b"\n")
                yield piece.removeprefix(mark), raw.tell() / max(1, self._size)
                mark, size = b"", later_size

    def undecodable(self, error: UnicodeError, first_line: int) -> Ambiguous:
        before = error.object[: error.start] if isinstance(error, UnicodeDecodeError) else b""
        line = first_line + before.count(b"\n")
        return Ambiguous(
            f"Line {line} of {self.name} is not valid {self.encoding} text. Choose the file's encoding.",
            "encoding",
            ("Name the encoding", "NAME"),
        )

    @contextmanager
    def _open(self) -> Iterator[tuple[BufferedIOBase, BufferedIOBase]]:
        with io.BytesIO(self._content) if isinstance(self._content, bytes) else self._content.open("rb") as raw:
            zipped = raw.read(2) == _GZIP
            raw.seek(0)
            yield gzip.GzipFile(fileobj=raw) if zipped else raw, raw

    def _detect(self) -> str:
        """Judged where the file first departs from plain ASCII, however far down that is."""
        with self._open() as (stream, _):
            while piece := stream.read(_SAMPLE_BYTES):
                checkpoint()
                if not piece.isascii() or b"\0" in piece:
                    import chardet

                    sample = piece + stream.read(_SAMPLE_BYTES)
                    found = chardet.detect(sample, include_encodings=_DETECTED, max_bytes=len(sample))
                    return found["encoding"] or "utf-8"
        return "utf-8"
