from typing import Any

from django import template

from cloze_site.jobs import queue

register = template.Library()


@register.simple_tag(takes_context=True)
def worker_is_up(context: template.Context) -> bool:
    """Asked once for a page, however many jobs it lists."""
    page_state: dict[Any, Any] = context.render_context.dicts[0]
    if "worker_is_up" not in page_state:
        page_state["worker_is_up"] = queue.worker_is_up()
    return bool(page_state["worker_is_up"])
