"""The types of a stream's elements."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from headrace import _native, _unbuilt
from headrace.common.types import Row

__all__ = ["RowTypeInfo", "TupleTypeInfo", "TypeInformation", "Types"]


@_unbuilt.methods("need_conversion to_internal_type from_internal_type")
class TypeInformation:
    def __init__(self, name: str, native: _native.DataType) -> None:
        self._name = name
        self._native = native

    @staticmethod
    def _of(native: _native.DataType) -> TypeInformation:
        """For what a table hands to a stream."""
        parts = [TypeInformation._of(part) for _, part in native.fields]
        if native.root == _native.Root.Row:
            return RowTypeInfo(parts, [name for name, _ in native.fields])
        if native.root == _native.Root.Array:
            return ListTypeInfo(*parts)
        if native.root == _native.Root.Map:
            return MapTypeInfo(*parts)
        return TypeInformation(str(native), native)

    def _element(self, value: Any) -> Any:
        """The engine gives every ROW as a Row without names. This makes it what the type says."""
        return value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TypeInformation) and (type(self), self._native) == (
            type(other),
            other._native,
        )

    def __hash__(self) -> int:
        return hash(str(self._native))

    def __repr__(self) -> str:
        return self._name


class _FieldsTypeInfo(TypeInformation):
    def __init__(self, name: str, types: Sequence[TypeInformation], names: Sequence[str] | None) -> None:
        self._types = list(types)
        self._flat = all(type(part) is TypeInformation for part in types)
        self._names = [f"f{i}" for i in range(len(types))] if names is None else list(names)
        fields = [(name, part._native) for name, part in zip(self._names, types, strict=True)]
        super().__init__(name, _native.DataType.composite(_native.Root.Row, fields))

    def get_field_types(self) -> list[TypeInformation]:
        return list(self._types)

    def _values(self, row: Row) -> list[Any]:
        if self._flat:
            return row._values
        return [part._element(value) for part, value in zip(self._types, row, strict=True)]


class RowTypeInfo(_FieldsTypeInfo):
    def __init__(
        self, field_types: Sequence[TypeInformation], field_names: Sequence[str] | None = None
    ) -> None:
        super().__init__("", field_types, field_names)
        fields = zip(self._names, self._types, strict=True)
        self._name = f"RowTypeInfo({', '.join(f'{name}: {part}' for name, part in fields)})"

    def get_field_names(self) -> list[str]:
        return list(self._names)

    def get_field_index(self, field_name: str) -> int:
        return self._names.index(field_name) if field_name in self._names else -1

    def _element(self, value: Row | None) -> Row | None:
        return None if value is None else Row._of(self._values(value), value._kind, self._names)


class TupleTypeInfo(_FieldsTypeInfo):
    def __init__(self, field_types: Sequence[TypeInformation]) -> None:
        super().__init__(f"TupleTypeInfo({', '.join(map(str, field_types))})", field_types, None)

    def _element(self, value: Row | None) -> tuple[Any, ...] | None:
        return None if value is None else tuple(self._values(value))


class ListTypeInfo(TypeInformation):
    def __init__(self, element_type: TypeInformation) -> None:
        native = _native.DataType.composite(_native.Root.Array, [("element", element_type._native)])
        super().__init__(f"ListTypeInfo<{element_type}>", native)
        self.elem_type = element_type

    def _element(self, value: list[Any] | None) -> list[Any] | None:
        return value and [self.elem_type._element(element) for element in value]


class MapTypeInfo(TypeInformation):
    def __init__(self, key_type_info: TypeInformation, value_type_info: TypeInformation) -> None:
        fields = [("key", key_type_info._native), ("value", value_type_info._native)]
        native = _native.DataType.composite(_native.Root.Map, fields)
        super().__init__(f"MapTypeInfo<{key_type_info}, {value_type_info}>", native)
        self._key = key_type_info
        self._value = value_type_info

    def _element(self, value: dict[Any, Any] | None) -> dict[Any, Any] | None:
        return value and {self._key._element(key): self._value._element(item) for key, item in value.items()}


class _Plain:
    """A factory in `Types`."""

    def __init__(self, name: str, sql: str) -> None:
        self._name = name
        self._sql = sql

    def __call__(self) -> TypeInformation:
        return TypeInformation(self._name, _native.DataType.parse(self._sql))


@_unbuilt.methods("INSTANT PICKLED_BYTE_ARRAY")
class Types:
    STRING = _Plain("String", "STRING")
    CHAR = _Plain("Char", "CHAR(1)")
    BOOLEAN = _Plain("Boolean", "BOOLEAN")
    BYTE = _Plain("Byte", "TINYINT")
    SHORT = _Plain("Short", "SMALLINT")
    INT = _Plain("Integer", "INT")
    LONG = _Plain("Long", "BIGINT")
    FLOAT = _Plain("Float", "FLOAT")
    DOUBLE = _Plain("Double", "DOUBLE")
    BIG_INT = _Plain("BigInteger", "BIGINT")
    BIG_DEC = _Plain("BigDecimal", "DECIMAL(38, 18)")
    SQL_DATE = _Plain("DateTypeInfo", "DATE")
    SQL_TIME = _Plain("TimeTypeInfo", "TIME(0)")
    SQL_TIMESTAMP = _Plain("TimestampTypeInfo", "TIMESTAMP(9)")

    ROW = RowTypeInfo
    TUPLE = TupleTypeInfo
    LIST = BASIC_ARRAY = OBJECT_ARRAY = ListTypeInfo
    MAP = MapTypeInfo

    @staticmethod
    def ROW_NAMED(field_names: Sequence[str], field_types: Sequence[TypeInformation]) -> RowTypeInfo:
        return RowTypeInfo(field_types, field_names)

    @staticmethod
    def PRIMITIVE_ARRAY(element_type: TypeInformation) -> TypeInformation:
        if element_type == Types.BYTE():
            return _Plain("PrimitiveArrayTypeInfo<Byte>", "BYTES")()
        return ListTypeInfo(element_type)


if not TYPE_CHECKING:
    __getattr__ = _unbuilt.names(
        __name__,
        """BasicArrayTypeInfo BasicType BasicTypeInfo DateTypeInfo ExternalTypeInfo ObjectArrayTypeInfo
        PickledBytesTypeInfo PrimitiveArrayTypeInfo TimeTypeInfo TimestampTypeInfo""",
    )
