import re
from collections.abc import Mapping
from typing import Any

from django import template

register = template.Library()


@register.filter
def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.1%}"


@register.filter
def points(difference: float) -> str:
    return f"{100 * difference:+.1f}".replace("-", "−")


@register.filter
def p_value(p: float) -> str:
    return ("p < 0.001" if p < 0.001 else f"p = {p:.3f}").replace(" ", "\N{NO-BREAK SPACE}")


@register.filter
def gapped(context: str) -> str:
    """The words around a blank, for the eye rather than for a screen reader."""
    return re.sub(r"\(blank\)(?: (?=[,.;:!?]))?", "_____", context)


@register.filter
def entry(mapping: Mapping[str, Any], key: str) -> Any:
    return mapping.get(key)
