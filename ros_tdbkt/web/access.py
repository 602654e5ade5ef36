"""Who may open which page, and how much they may send."""

import os
import secrets
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from ros_tdbkt.errors import InputError

ROLES = ("console", "tablet")
MAX_MESSAGE_BYTES = 16_384
MAX_SOCKETS = 16  # For each role, so that tablets cannot crowd out the operator.

_BURST, _MESSAGES_A_SEC = 60, 20
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def stored_tokens(folder: Path) -> dict[str, str]:
    """They last, so that a tablet is paired once for a whole study. Only their owner can read them."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        for role in ROLES:
            if not (path := folder / role).exists() or not path.read_text().strip():
                (draft := folder / f".{os.getpid()}").write_text(secrets.token_urlsafe(18))
                draft.replace(path)
        return {role: (folder / role).read_text().strip() for role in ROLES}
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}") from None


def guard(tokens: dict[str, str]) -> Middleware:
    """All under /ROLE needs that role's token. The scripts and styles hold nothing of a session."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.headers.get("Origin", own := f"{request.scheme}://{request.host}") != own:
            raise web.HTTPForbidden(text="This request comes from another site.")
        role, given = request.path.lstrip("/").partition("/")[0], request.query.get("token", "")
        if role != "static" and not (
            role in tokens and secrets.compare_digest(given.encode(errors="replace"), tokens[role].encode())
        ):
            raise web.HTTPForbidden(text="Open the whole address that the launch printed.")
        response = await handler(request)
        if not response.prepared:
            response.headers.update(_HEADERS)
        return response

    return check


class Allowance:
    """A token bucket."""

    def __init__(self) -> None:
        self._left, self._at = float(_BURST), 0.0

    def spend(self, now: float) -> bool:
        self._left, self._at = min(_BURST, self._left + (now - self._at) * _MESSAGES_A_SEC) - 1, now
        return self._left >= 0
