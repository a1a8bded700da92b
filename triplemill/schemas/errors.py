"""Errors that a user can act on. Each message is one line: the cause, then the remedy."""


class TriplemillError(Exception):
    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.split()))


class InputError(TriplemillError):
    """A document, a file or an argument cannot be used."""


class ModelError(TriplemillError):
    """The trunk or a head cannot be fetched, built or loaded."""


class QueryError(TriplemillError):
    """The store refused a user's Cypher."""


class StoreError(TriplemillError):
    """The store cannot be opened or written."""


class StoreUnavailableError(StoreError):
    """The store does not answer now, and may later."""


class QueryTimeoutError(QueryError):
    """A user's Cypher ran past its time limit."""


class NotFoundError(InputError):
    """No document, entity or job has this id."""


class TooLargeError(InputError):
    """A request is past a stated limit."""


class BusyError(TriplemillError):
    """The service has no room for the request now."""
