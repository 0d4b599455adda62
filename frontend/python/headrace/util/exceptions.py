"""PyFlink's exceptions. A message starts with the file and line of the call that it is about."""


class JavaException(Exception):
    """The root, under PyFlink's name for it."""

    @property
    def stack_trace(self) -> str:
        return str(self)


class TableException(JavaException):
    pass


class ValidationException(TableException):
    """A fault in the program, found before anything runs."""


class SqlParserException(ValidationException):
    pass


class NotSupportedYet(ValidationException, NotImplementedError):
    """A part of PyFlink's API that is not built."""


class JobExecutionException(TableException):
    """A job could not start or go on, because of its data or its surroundings."""


class JobCancellationException(JobExecutionException):
    """A bounded job was cancelled, and so committed nothing."""


class CatalogException(JavaException):
    pass
