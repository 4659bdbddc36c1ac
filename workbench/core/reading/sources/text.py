"""From bytes to text."""

import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from compression import zlib, zstd
from contextlib import contextmanager
from typing import IO

lazy import chardet

from workbench.core.base import InputError, Progress
from workbench.core.reading.sources.formats import not_a_table, refuse_other_formats
from workbench.core.reading.sources.source import Text
from workbench.core.table import CODE_PAGES, limits

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
_DAMAGE = (zipfile.BadZipFile, zlib.error, zstd.ZstdError, lzma.LZMAError, EOFError, RuntimeError, UnicodeDecodeError)
_WORD = re.compile(r"[^\s\d,;|\"]+")

type Opener = Callable[[], IO[bytes]]


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except (*_DAMAGE, OSError) as error:
        if getattr(error, "errno", None):  # the disk's fault; gzip and bzip2 give none
            raise
        raise InputError(
            "The file is damaged, cut short or locked with a password. Unpack it or save it again, and open that."
        ) from error


def text_source(opener: Opener, encoding: str | None, progress: Progress, max_bytes: float) -> Text:
    size, sample = 0, b""
    with unpacking(), opener() as file:
        while piece := file.read(limits.PIECE):
            progress.check()
            if not size:
                refuse_other_formats(piece)
            if not sample and (not piece.isascii() or b"\0" in piece):
                sample = piece + file.readline(limits.MAX_ROW_BYTES)
            size += len(piece)
            limits.check_bytes(size, max_bytes)
    if not encoding:
        candidates = (*_UNICODE, *CODE_PAGES)
        encoding = chardet.detect(sample, include_encodings=candidates, compat_names=False)["encoding"]
    if not encoding:
        raise not_a_table()

    def pieces() -> Iterator[bytes]:
        with unpacking(), opener() as file, _decoding(encoding), io.TextIOWrapper(file, encoding, newline="") as text:
            while piece := text.read(limits.PIECE) + text.readline(limits.MAX_ROW_BYTES):
                if "\0" in (piece := piece.removeprefix("\ufeff").rstrip("\0\x1a")):
                    raise not_a_table("If it is one, remove the NUL characters in it.")
                yield piece.encode()

    with _decoding(encoding):
        words = [
            word for word in dict.fromkeys(_WORD.findall(sample.decode(encoding, "replace"))) if not word.isascii()
        ]
    shown = () if encoding.lower().startswith("utf") else tuple(words[:5])
    return Text(pieces, size, encoding=encoding, words=shown, sample=sample)


@contextmanager
def _decoding(encoding: str) -> Iterator[None]:
    try:
        yield
    except LookupError:
        raise InputError(f"“{encoding}” is not an encoding. Try utf-8 or cp1252.", settings=("encoding",)) from None
    except UnicodeError:
        message = f"The file is not {encoding} text throughout. Choose its encoding, or save it as UTF-8."
        raise InputError(message, settings=("encoding",)) from None
