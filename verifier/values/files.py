"""The bytes of a file, within a limit."""

import os
from pathlib import Path

from verifier.exact import OverLimit
from verifier.exact.limits import Limit
from verifier.messages import Message
from verifier.values.errors import InputError


def read_bytes(path: Path, limit: Limit) -> bytes:
    try:
        with path.open("rb") as stream:
            limit.check(os.fstat(stream.fileno()).st_size)
            data = stream.read(limit.most + 1)
        limit.check(len(data))
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(Message("cannot be read: {0}", Message(str(reason)))) from None
    except OverLimit as over:
        raise InputError(Message("cannot be read: {0}", over)) from None
    return data
