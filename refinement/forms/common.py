from typing import Any

from django import forms
from pydantic.alias_generators import to_camel


class TextField(forms.CharField):
    def clean(self, value: Any) -> str:
        # Browsers send every line break as CR LF.
        return str(super().clean(value)).replace("\r\n", "\n")


def camel_keys(values: dict[str, Any]) -> dict[str, Any]:
    return {to_camel(name): value for name, value in values.items()}
