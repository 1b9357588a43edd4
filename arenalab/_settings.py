"""The base of every group of settings that a profile can hold."""

from collections.abc import Callable, Mapping
from types import NoneType, UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin

from pydantic import BaseModel, ConfigDict, ValidationError, field_validator, model_validator

from arenalab._errors import InputError, did_you_mean


class Settings(BaseModel):
    """Frozen, typed settings that refuse unknown keys. Document each field below itself."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        if isinstance(given, Mapping):
            for key in given:
                if key not in cls.model_fields:
                    hint = did_you_mean(str(key), cls.model_fields)
                    keys = f" The keys are {', '.join(cls.model_fields)}."
                    raise ValueError(f'unknown key "{key}".{hint or keys}')
        return given

    @model_validator(mode="before")
    @classmethod
    def _take_one_as_a_list(cls, given: Any) -> Any:
        if not isinstance(given, Mapping):
            return given
        lists = {key for key, field in cls.model_fields.items() if _is_list(field.annotation)}
        return {
            key: [value] if key in lists and type(value) in (str, int, float) else value
            for key, value in given.items()
        }

    @field_validator("*", mode="wrap")
    @classmethod
    def _refuse_truth_as_number(cls, given: Any, validate: Callable[[Any], Any]) -> Any:
        value = validate(given)
        if isinstance(given, bool) and type(value) in (int, float):
            raise ValueError(f"give a number, not {str(given).lower()}.")
        return value

    @classmethod
    def parse(cls, given: Mapping[str, Any], place: str) -> Self:
        """Check what a user wrote. `place` starts the message of the `InputError`."""
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            first = error.errors()[0]
            path = ".".join(str(part) for part in first["loc"])
            if first["type"] == "value_error":
                cause = str(first["ctx"]["error"])
            elif first["type"] == "missing":
                cause = "this key is required."
            else:
                cause = f"{first['msg']}, not {first['input']!r}."
            raise InputError(": ".join(filter(None, (place, path, cause)))) from None


def _is_list(annotation: Any) -> bool:
    """Whether a field takes a list of any length, and nothing else but perhaps None."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _is_list(arguments[0])
    if origin in (Union, UnionType):
        return all(_is_list(option) for option in arguments if option is not NoneType)
    return origin is list or (origin is tuple and arguments[-1] is ...)


def overlay(base: Mapping[str, Any], top: Mapping[str, Any]) -> dict[str, Any]:
    """`top`'s keys over `base`'s. Tables merge, and `false` in the place of a table removes it."""
    merged = dict(base)
    for key, value in top.items():
        under = merged.get(key)
        if isinstance(under, dict) and value is False:
            del merged[key]
        else:
            both_tables = isinstance(under, dict) and isinstance(value, dict)
            merged[key] = overlay(merged[key], value) if both_tables else value
    return merged
