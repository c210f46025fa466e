from os import PathLike
from typing import Any

import pyarrow as pa

VERSION: str

_Tables = list[tuple[str, pa.Table]]
_Results = tuple[list[tuple[str, list[str], pa.Table]], list[tuple[str, str]]]

class Model:
    def __new__(cls, content: bytes, origin: str) -> Model: ...
    def header(self) -> str: ...

def run_command(
    command: str,
    options: dict[str, Any],
    tables: _Tables,
    models: list[tuple[str, Model]],
    *,
    keep: bool = True,
    trusted: bool = False,
    skip: int = 0,
) -> _Results: ...
def run_pipeline(
    path: str | PathLike[str], set: list[tuple[str, str]], tables: _Tables, keep: bool
) -> _Results: ...
def columns_used(command: str, options: dict[str, Any], names: list[str]) -> list[bool]: ...
def estimate_listed(
    points: pa.RecordBatch,
    redshifts: list[float],
    anisotropy: bool,
    rescale: bool,
    range_hz: tuple[float, float] | None,
) -> pa.RecordBatch: ...
def write_file(path: str | PathLike[str], content: bytes, overwrite: bool) -> None: ...
def main(arguments: list[str]) -> int: ...
