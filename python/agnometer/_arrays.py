"""NumPy arrays to and from Arrow columns."""

import functools
import sys
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

_AS_THEY_ARE = {np.dtype(kind) for kind in (np.float64, np.float32, np.int64, np.int32)}

# Below this many rows, listing text is quicker than finding its distinct values.
_FEW_ROWS = 100
_THREADED_ROWS = 100_000


def is_instance(value: Any, module: str, name: str) -> bool:
    """Tests a type without importing its library: one that is not loaded has no instances."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def decoded(cell: Any) -> str:
    """Anything as valid text. Bytes are read as in a FITS file: as UTF-8, or else as Latin-1."""
    if type(cell) is str and cell.isascii():
        return cell
    if not isinstance(cell, bytes):
        text = str(cell)
        try:
            # Python keeps the bytes that it could not decode as halves of surrogate pairs.
            cell = text.encode(errors="surrogateescape")
        except UnicodeEncodeError:
            cell = text.encode(errors="replace")
    content: bytes = cell.partition(b"\0")[0]
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode("latin-1")


def to_arrow(values: Any) -> pa.Array:
    """A column of any byte order, masked or not, with scalar or vector cells."""
    if type(values) is np.ndarray and values.ndim == 1 and values.dtype in _AS_THEY_ARE:
        return pa.array(values)
    if isinstance(values, (pa.Array, pa.ChunkedArray)):
        return values
    if is_instance(values, "astropy.time", "Time"):
        values = values.value
    mask = getattr(values, "mask", None)
    if not isinstance(mask, (np.ndarray, np.bool_)) or mask.dtype != bool or not mask.any():
        mask = None
    data = _array(getattr(values, "unmasked", values))
    if data.ndim == 0:
        data = data.reshape(1)
    if 0 in data.shape[1:]:
        return pa.nulls(len(data))
    if mask is not None:
        mask = np.broadcast_to(mask, data.shape).reshape(-1)
    array = _cells(data.reshape(-1), mask)
    if data.ndim > 1:
        return pa.FixedSizeListArray.from_arrays(array, int(np.prod(data.shape[1:])))
    return array


def _array(values: Any) -> NDArray[Any]:
    """An array in this machine's byte order, of objects if its cells differ in length."""
    try:
        data = np.asarray(values)
    except ValueError:
        data = np.fromiter(values, object)
    return data if data.dtype.isnative else data.astype(data.dtype.newbyteorder("="))


def _cells(flat: NDArray[Any], mask: Any) -> pa.Array:
    holds_objects = flat.dtype.kind == "O"
    if holds_objects and len(flat) and isinstance(flat[0], np.ndarray):
        # The cells of a FITS column of varying length keep the file's byte order.
        cells = (_array(cell) if isinstance(cell, np.ndarray) else cell for cell in flat)
        flat = np.fromiter(cells, object)
    try:
        array = pa.array(flat, mask=mask, from_pandas=holds_objects)
        is_bytes = pa.types.is_binary(array.type)
        array = array.cast(pa.string()) if is_bytes else array
    except (pa.ArrowException, OverflowError, TypeError, ValueError):
        # Cells of mixed types, and text that is not UTF-8, are read one by one.
        texts = [None if _is_missing(cell) else decoded(cell) for cell in flat]
        array, is_bytes = pa.array(texts, pa.string(), mask=mask), flat.dtype.kind in "SO"
    return pc.utf8_rtrim_whitespace(array) if is_bytes else array


def _is_missing(cell: Any) -> bool:
    return cell is None or (isinstance(cell, float) and cell != cell)


def to_numpy(column: pa.ChunkedArray, text_as_bytes: bool = False) -> NDArray[Any]:
    """A writable array. A missing real number is NaN; other missing values are masked.

    Text is `str` objects, or with `text_as_bytes` UTF-8 of one width, as astropy holds FITS text.
    """
    kind = column.type
    if pa.types.is_floating(kind):
        return _writable(column)
    if pa.types.is_fixed_size_list(kind):
        cells = column.combine_chunks()
        elements = cells.values.slice(cells.offset * kind.list_size, len(cells) * kind.list_size)
        return to_numpy(pa.chunked_array([elements]), text_as_bytes).reshape(
            len(cells), kind.list_size
        )
    if pa.types.is_string(kind):
        data = _text(column, text_as_bytes)
    elif pa.types.is_integer(kind) or pa.types.is_boolean(kind):
        filled = column.fill_null(pa.scalar(0).cast(kind)) if column.null_count else column
        data = _writable(filled)
    else:
        return np.array(column.to_numpy())
    return np.ma.array(data, mask=column.is_null().to_numpy()) if column.null_count else data


def _writable(column: pa.ChunkedArray) -> NDArray[Any]:
    source = column.chunk(0) if column.num_chunks == 1 else column
    data: NDArray[Any] = source.to_numpy(zero_copy_only=False)
    return data if data.flags.writeable else data.copy()


def _text(column: pa.ChunkedArray, as_bytes: bool) -> NDArray[Any]:
    def array(texts: list[str | None]) -> NDArray[Any]:
        if as_bytes:
            return np.array([(text or "").encode() for text in texts], dtype=bytes)
        return np.array([text or "" for text in texts], dtype=object)

    if len(column) < _FEW_ROWS:
        return array(column.to_pylist())
    coded = column.dictionary_encode(null_encoding="encode").combine_chunks()
    taken: NDArray[Any] = array(coded.dictionary.to_pylist()).take(coded.indices.to_numpy())
    return taken


def each_to_numpy(table: pa.Table, text_as_bytes: bool = False) -> list[NDArray[Any]]:
    """Every column of `table`. Arrow and NumPy copy without the GIL, so threads help a long one."""
    convert = functools.partial(to_numpy, text_as_bytes=text_as_bytes)
    if len(table) < _THREADED_ROWS:
        return list(map(convert, table.columns))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(convert, table.columns))
