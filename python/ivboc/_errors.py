"""What can go wrong. Each text is meant for the user."""


class Error(Exception):
    """The base of this package's exceptions."""


class LibraryError(Error):
    """The shared library cannot be loaded."""


class ArgumentError(Error, ValueError):
    """An argument cannot be passed to C, such as text with a NUL in it."""


class ReadError(Error, OSError):
    """A file cannot be read."""


class PictureError(Error, ValueError):
    """The bytes or pixels are not a picture that can be read."""


class OptionError(Error, ValueError):
    """An option's name or value is wrong."""


class ResourceError(Error):
    """The system refused a resource, such as threads or the GPU."""


class InternalError(Error):
    """A bug in the library."""


# By the numbers of `ivboc_status`. A cancelled run raises whatever stopped it.
BY_STATUS: dict[int, type[Error]] = {
    1: ArgumentError,
    2: ReadError,
    3: PictureError,
    4: OptionError,
    6: ResourceError,
    7: InternalError,
}
