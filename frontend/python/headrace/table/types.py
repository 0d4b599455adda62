"""SQL's types. Each is a view of one of the engine's, and is immutable."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar, Self

from headrace import _native, _unbuilt
from headrace._native import Root
from headrace.common.types import Row, RowKind

__all__ = ["DataType", "DataTypes", "Row", "RowField", "RowKind", "RowType"]

_UNLIMITED = 2**31 - 1


@_unbuilt.methods("need_conversion to_sql_type from_sql_type")
class DataType:
    _root: ClassVar[Root]
    _classes: ClassVar[dict[Root, type[DataType]]] = {}

    def __init_subclass__(cls, root: Root | None = None) -> None:
        if root is not None:
            cls._root = root
            DataType._classes[root] = cls

    def __init__(self, nullable: bool = True) -> None:
        self._become(_native.DataType.plain(self._root, 0, 0), nullable)

    def _become(self, native: _native.DataType, nullable: bool) -> Self:
        self._native = native.with_nullable(nullable)
        return self

    @staticmethod
    def _of(native: _native.DataType) -> DataType:
        return object.__new__(DataType._classes[native.root])._become(native, native.nullable)

    def _part(self, position: int) -> DataType:
        return DataType._of(self._native.fields[position][1])

    def not_null(self) -> Self:
        return object.__new__(type(self))._become(self._native, False)

    def nullable(self) -> Self:
        return object.__new__(type(self))._become(self._native, True)

    def bridged_to(self, conversion_cls: str) -> Self:
        """The class is Java's, and has no meaning here."""
        return self

    @classmethod
    def type_name(cls) -> str:
        return cls.__name__.removesuffix("Type").upper()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, DataType) and self._native == other._native

    def __hash__(self) -> int:
        return hash(str(self._native))

    def __str__(self) -> str:
        return self.type_name()

    def __repr__(self) -> str:
        return str(self._native)


def native_type(data_type: DataType | str) -> _native.DataType:
    """Text is a type as SQL spells it."""
    if isinstance(data_type, str):
        return _native.DataType.parse(data_type)
    if not isinstance(data_type, DataType):
        raise TypeError(_unbuilt.located(f"expected a type, such as DataTypes.INT(), and got {data_type!r}"))
    return data_type._native


class AtomicType(DataType): ...


class NumericType(AtomicType): ...


class IntegralType(NumericType): ...


class FractionalType(NumericType): ...


class NullType(AtomicType, root=Root.Null): ...


class BooleanType(AtomicType, root=Root.Boolean): ...


class TinyIntType(IntegralType, root=Root.TinyInt): ...


class SmallIntType(IntegralType, root=Root.SmallInt): ...


class IntType(IntegralType, root=Root.Int): ...


class BigIntType(IntegralType, root=Root.BigInt): ...


class FloatType(FractionalType, root=Root.Float): ...


class DoubleType(FractionalType, root=Root.Double): ...


class DateType(AtomicType, root=Root.Date): ...


class YearMonthIntervalType(AtomicType, root=Root.IntervalMonths): ...


class DayTimeIntervalType(AtomicType, root=Root.IntervalMillis): ...


class DecimalType(FractionalType, root=Root.Decimal):
    def __init__(self, precision: int = 10, scale: int = 0, nullable: bool = True) -> None:
        self._become(_native.DataType.plain(self._root, precision, scale), nullable)

    @property
    def precision(self) -> int:
        return self._native.precision

    @property
    def scale(self) -> int:
        return self._native.scale


class _StringType(AtomicType):
    def __init__(self, length: int = 1, nullable: bool = True) -> None:
        self._become(_native.DataType.plain(self._root, length, 0), nullable)

    @property
    def length(self) -> int:
        return self._native.precision


class CharType(_StringType, root=Root.Char): ...


class VarCharType(_StringType, root=Root.VarChar): ...


class BinaryType(_StringType, root=Root.Binary): ...


class VarBinaryType(_StringType, root=Root.VarBinary): ...


class _ClockType(AtomicType):
    def __init__(self, precision: int = 6, nullable: bool = True) -> None:
        self._become(_native.DataType.plain(self._root, precision, 0), nullable)

    @property
    def precision(self) -> int:
        return self._native.precision


class TimeType(_ClockType, root=Root.Time):
    def __init__(self, precision: int = 0, nullable: bool = True) -> None:
        super().__init__(precision, nullable)


class TimestampType(_ClockType, root=Root.Timestamp): ...


class LocalZonedTimestampType(_ClockType, root=Root.TimestampLtz): ...


class _ElementsType(DataType):
    def __init__(self, element_type: DataType, nullable: bool = True) -> None:
        self._become(
            _native.DataType.composite(self._root, [("element", native_type(element_type))]), nullable
        )

    @property
    def element_type(self) -> DataType:
        return self._part(0)


class ArrayType(_ElementsType, root=Root.Array): ...


class MultisetType(_ElementsType, root=Root.Multiset): ...


class MapType(DataType, root=Root.Map):
    def __init__(self, key_type: DataType, value_type: DataType, nullable: bool = True) -> None:
        parts = [("key", native_type(key_type)), ("value", native_type(value_type))]
        self._become(_native.DataType.composite(self._root, parts), nullable)

    @property
    def key_type(self) -> DataType:
        return self._part(0)

    @property
    def value_type(self) -> DataType:
        return self._part(1)


class RowField:
    def __init__(self, name: str, data_type: DataType, description: str | None = None) -> None:
        self.name = name
        self.data_type = data_type
        self.description = description

    def __eq__(self, other: object) -> bool:
        return isinstance(other, RowField) and (self.name, self.data_type) == (other.name, other.data_type)

    def __repr__(self) -> str:
        return f"RowField({self.name}, {self.data_type})"


class RowType(DataType, root=Root.Row):
    def __init__(self, fields: Sequence[RowField] | None = None, nullable: bool = True) -> None:
        parts = [(field.name, native_type(field.data_type)) for field in fields or ()]
        self._become(_native.DataType.composite(self._root, parts), nullable)

    def add(self, field: RowField | str, data_type: DataType | None = None) -> Self:
        """The one way in which a type changes, as in PyFlink."""
        if isinstance(field, str):
            if data_type is None:
                raise ValueError(_unbuilt.located(f"field '{field}' needs a type"))
            field = RowField(field, data_type)
        return self._become(RowType([*self, field])._native, self._native.nullable)

    @property
    def fields(self) -> list[RowField]:
        return [RowField(name, DataType._of(part)) for name, part in self._native.fields]

    @property
    def names(self) -> list[str]:
        return self.field_names()

    def field_names(self) -> list[str]:
        return [name for name, _ in self._native.fields]

    def field_types(self) -> list[DataType]:
        return [field.data_type for field in self]

    def __getitem__(self, key: int | str) -> RowField:
        return {field.name: field for field in self}[key] if isinstance(key, str) else self.fields[key]

    def __iter__(self) -> Iterator[RowField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self._native.fields)


class Resolution:
    """A unit of DataTypes.INTERVAL. As in Flink's runtime, an interval is in months or in milliseconds."""

    def __init__(self, interval: type[DataType]) -> None:
        self._interval = interval


@_unbuilt.methods("LIST_VIEW MAP_VIEW")
class DataTypes:
    NULL = NullType
    BOOLEAN = BooleanType
    TINYINT = TinyIntType
    SMALLINT = SmallIntType
    INT = IntType
    BIGINT = BigIntType
    FLOAT = FloatType
    DOUBLE = DoubleType
    DECIMAL = DecimalType
    CHAR = CharType
    VARCHAR = VarCharType
    BINARY = BinaryType
    VARBINARY = VarBinaryType
    DATE = DateType
    TIME = TimeType
    TIMESTAMP = TimestampType
    TIMESTAMP_LTZ = TIMESTAMP_WITH_LOCAL_TIME_ZONE = LocalZonedTimestampType
    ARRAY = ArrayType
    MULTISET = MultisetType
    MAP = MapType
    FIELD = RowField

    @staticmethod
    def STRING(nullable: bool = True) -> VarCharType:
        return VarCharType(_UNLIMITED, nullable)

    @staticmethod
    def BYTES(nullable: bool = True) -> VarBinaryType:
        return VarBinaryType(_UNLIMITED, nullable)

    @staticmethod
    def ROW(row_fields: Sequence[RowField] = (), nullable: bool = True) -> RowType:
        return RowType(row_fields, nullable)

    @staticmethod
    def YEAR(precision: int = 2) -> Resolution:
        return Resolution(YearMonthIntervalType)

    @staticmethod
    def DAY(precision: int = 2) -> Resolution:
        return Resolution(DayTimeIntervalType)

    MONTH = YEAR
    HOUR = MINUTE = SECOND = DAY

    @staticmethod
    def INTERVAL(upper_resolution: Resolution, lower_resolution: Resolution | None = None) -> DataType:
        if (lower_resolution or upper_resolution)._interval is not upper_resolution._interval:
            raise ValueError(_unbuilt.located("an INTERVAL is of years and months, or of days and less"))
        return upper_resolution._interval()


if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(
        __name__, "ListViewType MapViewType RawType UserDefinedType ZonedTimestampType"
    )
