"""End-to-end dialogue systems in JAX and Flax."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from jtod.errors import UserError
    from jtod.replies.booking import BookingRefused, BookingRequest
    from jtod.serving.bot import Bot, Chat, Reply

__all__ = ["BookingRefused", "BookingRequest", "Bot", "Chat", "Reply", "UserError"]

_HOMES = {
    "UserError": "jtod.errors",
    **dict.fromkeys(("BookingRefused", "BookingRequest"), "jtod.replies.booking"),
    **dict.fromkeys(("Bot", "Chat", "Reply"), "jtod.serving.bot"),
}


def __getattr__(name: str) -> object:
    """Imports on first use, as JAX takes seconds."""
    if name not in _HOMES:
        raise AttributeError(f"module 'jtod' has no attribute '{name}'")
    return getattr(importlib.import_module(_HOMES[name]), name)
