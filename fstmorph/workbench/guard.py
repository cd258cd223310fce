"""Keeps other users and other sites' pages out. Any of them may send requests to a port on this machine."""

import os
import re
from hmac import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fstmorph.workbench.peers import user_at

MAX_REQUEST_BYTES = 1 << 20

# With any port, so that a tunnel works. A site that points its own name at this machine still sends that name.
_LOOPBACK = re.compile(r"(?i)(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """Admits requests whose path begins with the `secret`, or with none, those of this process's user."""

    def __init__(self, app: ASGIApp, secret: str) -> None:
        self._app, self._root = app, secret and f"/{secret}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        scope["root_path"] = self._root
        refusal = self._refusal_of_user(scope) or _refusal_of_request(scope)
        app = JSONResponse({"error": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal_of_user(self, scope: Scope) -> tuple[int, str] | None:
        if self._root:
            knows_secret = compare_digest(scope["raw_path"][: len(self._root) + 1], f"{self._root}/".encode())
            return None if knows_secret else (403, "Open the whole address that `fstmorph serve` printed.")
        # Root can read the files anyway.
        is_owner = user_at(scope["client"], scope["server"]) in (os.geteuid(), 0)
        return None if is_owner else (403, "The workbench answers only the user who started it.")


def _refusal_of_request(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return 403, "The workbench answers only at 127.0.0.1 and localhost."
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    is_link_to_page = scope["path"] == f"{scope['root_path']}/" and headers.get("sec-fetch-dest") == "document"
    if headers.get("origin", f"http://{host}") != f"http://{host}" or (is_foreign and not is_link_to_page):
        return 403, "The workbench does not answer other sites' pages."
    if scope["method"] in ("GET", "HEAD"):
        return None
    # No form can send this type, and a script must first ask for leave, which is never given.
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        return 415, "Send JSON, with Content-Type: application/json."
    if "transfer-encoding" in headers:
        return 411, "Send the request with a Content-Length."
    if int(headers.get("content-length", "0")) > MAX_REQUEST_BYTES:
        return 413, f"A request may have {MAX_REQUEST_BYTES:,} bytes. Send less at a time."
    return None
