from typing import Any

from pydantic.alias_generators import to_camel


def camel_keys(values: dict[str, Any]) -> dict[str, Any]:
    return {to_camel(name): value for name, value in values.items()}
