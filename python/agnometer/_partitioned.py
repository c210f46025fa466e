"""Lazy results for Dask frames and LSDB catalogues."""

from typing import Any

from ._arrays import is_instance
from ._calls import add_columns, is_path
from ._cosmology import with_cosmology
from ._errors import OptionError
from ._frames import Partition
from ._model import MODEL_OPTIONS, Model


def add_columns_lazily(command: str, table: Any, options: dict[str, Any]) -> Any:
    """`table` with the columns that `command` will add, once its partitions are computed.

    What the columns mean follows from their names and types, so it is the same in every partition,
    and a mistake is raised here. Only the first partition's values are tested against it, just as
    only the first rows of a file are, and only its flagged rows are counted in a warning.
    """
    for option in ("output", "report"):
        if options.get(option) is not None:
            raise OptionError(
                f"option `{option}`: partitions cannot share one file; save the lazy result instead"
            )
    # Workers need not see this machine's files.
    paths = [option for option in MODEL_OPTIONS if is_path(options.get(option))]
    options = options | {option: Model.load(options[option]) for option in paths}
    job = _Job(command, with_cosmology(options))
    if is_instance(table, "lsdb", "Catalog"):
        first = next(iter(table.get_healpix_pixels()), None)
        meta = job.in_pixel(table.meta, None, first)
        return table.map_partitions(job.in_pixel, first, meta=meta, include_pixel=True)
    return table.map_partitions(job.in_partition, meta=job.in_partition(table._meta))


class _Job:
    """What each partition is put through. It pickles, to reach other machines."""

    def __init__(self, command: str, options: dict[str, Any]) -> None:
        self.command, self.options = command, options

    def in_partition(self, frame: Any, partition_info: dict[str, Any] | None = None) -> Any:
        first = partition_info is not None and partition_info["number"] == 0
        return self._extended(frame, first)

    def in_pixel(self, frame: Any, pixel: Any, first: Any) -> Any:
        return type(frame)(self._extended(frame, pixel == first))

    def _extended(self, frame: Any, first: bool) -> Any:
        return add_columns(self.command, frame, self.options, trusted=not first, kind=Partition())
