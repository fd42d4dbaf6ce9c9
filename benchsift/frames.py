"""Lists of results that turn into a pandas frame. pandas is loaded only then."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter

from benchsift.warehouse.errors import BenchsiftError

if TYPE_CHECKING:
    import pandas

Row = TypeVar("Row")


class Rows(list[Row]):
    """A list of dicts, measurements or estimates. `columns` names them even where there is no row."""

    def __init__(self, rows: Iterable[Row] = (), columns: Sequence[str] | None = None) -> None:
        super().__init__(rows)
        self.columns = columns

    def to_pandas(self) -> "pandas.DataFrame":
        try:
            import pandas
        except ModuleNotFoundError:
            raise BenchsiftError("A frame needs pandas: pip install pandas") from None
        return pandas.DataFrame(TypeAdapter(list[Any]).dump_python(self), columns=self.columns)
