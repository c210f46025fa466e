"""Reads the files that `cargo xtask formats` wrote, and compares every value, null and unit."""

import json
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.parquet
from astropy import units
from astropy.table import Table


def elements(column: Any) -> list[Any]:
    """A column's values one after another, with None for a missing one."""
    cells = column if column.dtype == object else [column]
    values = [value for cell in cells for value in np.ma.ravel(cell).tolist()]
    values = [value.decode() if isinstance(value, bytes) else value for value in values]
    return [None if value == "" or is_nan(value) else value for value in values]


def is_nan(value: Any) -> bool:
    return isinstance(value, float) and bool(np.isnan(value))


def same(found: Any, text: str | None, kind: str) -> bool:
    if found is None or text is None:
        return found is None and text is None
    if kind == "Float32":
        return bool(np.float32(found) == np.float32(text))
    if kind == "Float64":
        return bool(found == float(text))
    return str(found) == text


def same_unit(found: Any, text: str | None) -> bool:
    if text is None or found is None:
        return text is None and found in (None, units.dimensionless_unscaled)
    dialects = ["generic", "fits", "vounit", "cds"]
    return any(found == units.Unit(text, format=name, parse_strict="silent") for name in dialects)


def differences(path: Path, columns: list[dict[str, Any]]) -> list[str]:
    options = {"use_names_over_ids": True} if path.suffix == ".vot" else {}
    table = Table.read(path, **options)
    if table.colnames != [column["name"] for column in columns]:
        return [f"the columns are {table.colnames}"]
    problems = []
    for column in columns:
        name, kind, texts = column["name"], column["type"], column["values"]
        found = elements(table[name])
        if path.suffix == ".csv" and (column["array"] or kind == "Utf8"):
            # CSV has no types: astropy leaves arrays as text, and makes numbers of digits.
            if column["array"] or table[name].dtype.kind != "U":
                continue
        elif path.suffix != ".csv" and not same_unit(table[name].unit, column["unit"]):
            problems.append(f"{name} has the unit {table[name].unit}, not {column['unit']}")
        if path.suffix == ".parquet" and None in texts and not kind.startswith("Float"):
            # astropy ignores Parquet's nulls, so the library under it is asked.
            found = pyarrow.parquet.read_table(path)[name].to_pylist()
        if kind == "Boolean" and None in texts and path.suffix == ".fits":
            # astropy reads the null logical of FITS as false.
            texts = [text or "False" for text in texts]
        wrong = [pair for pair in zip(found, texts, strict=False) if not same(*pair, kind)]
        if wrong or len(found) != len(texts):
            problems.append(f"{name} has {len(found)} of {len(texts)} values; wrong: {wrong[:3]}")
    return problems


def main() -> None:
    warnings.simplefilter("ignore")
    problems = [
        f"{Path(file['path']).name}: {problem}"
        for file in json.loads(Path(sys.argv[1]).read_text())
        for problem in differences(Path(file["path"]), file["columns"])
    ]
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
