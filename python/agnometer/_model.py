"""A trained model, in memory."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import Any

from . import _native

MODEL_OPTIONS = ("model", "lbol_model", "nh_model")


class Model:
    """The content of a model file. Pass it as `model=` to `lbol` or `nh`; it pickles."""

    def __init__(self, content: bytes, origin: str = "the model") -> None:
        self._content = content
        self._decoded = _native.Model(content, origin)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Model:
        """Reads a file that `agnometer train` or `save` wrote."""
        return cls(Path(path).read_bytes(), os.fspath(path))

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Writes the model file, whole or not at all."""
        _native.write_file(path, self._content, overwrite)

    @property
    def header(self) -> dict[str, Any]:
        """The model's kind, settings, training data and held-out scores."""
        header: dict[str, Any] = json.loads(self._decoded.header())
        return header

    def __reduce__(self) -> tuple[type[Model], tuple[bytes]]:
        return Model, (self._content,)

    def __repr__(self) -> str:
        return f"<agnometer.Model {self._decoded.header()}>"
