"""The exceptions. A bad row raises none: it gets a status."""


class AgnometerError(Exception):
    """The base of every error that agnometer raises."""


class OptionError(AgnometerError, ValueError):
    """An option or a pipeline file is wrong. Nothing was run."""


class DataError(AgnometerError, ValueError):
    """The content of a table, spectrum or model does not allow the job."""


class FileError(AgnometerError, OSError):
    """A file could not be read or written."""


class MissingFileError(FileError, FileNotFoundError):
    """An input file does not exist."""
