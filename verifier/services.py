"""What a problem offers its users but cannot do itself, since that takes the layers above it.

The package's `__init__` stands above all the layers, and fills these in.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol


class Report(Protocol):
    @property
    def passed(self) -> bool: ...

    @property
    def cases(self) -> Sequence[Any]: ...

    @property
    def errors(self) -> Sequence[Exception]: ...

    @property
    def skipped(self) -> Sequence[Path]: ...

    def raise_if_failed(self) -> None: ...

    def write_record(self, path: str | Path) -> None: ...


check_sheet: Callable[[Any, Mapping[str, object]], Report]
solution_html: Callable[[Any], str]
