"""Keeps other sites' pages out. A browser lets any page send requests to a port on its own machine."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := _refusal(scope)):
            app = JSONResponse({"error": refusal[1]}, refusal[0])
        await app(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> tuple[int, str] | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not _LOOPBACK.fullmatch(host):
        return 403, "The workbench answers only at 127.0.0.1 and localhost."
    is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
    is_link_to_page = scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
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
