"""Why a cassette can't be replayed."""

from pytest_verity.errors import VerityError


class CassetteError(VerityError):
    """A cassette can't be read, written or replayed."""


class MissingCassetteError(CassetteError):
    """A call has to be replayed, and there is no cassette."""


class StaleCassetteError(CassetteError):
    """The cassette was recorded for other inputs. The message has the diff."""


class DamagedCassetteError(CassetteError):
    """The file holds no usable recording, so nothing is lost by recording over it."""
