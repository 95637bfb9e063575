"""Serves an audience's site on loopback, with the real search behind its search box."""

import msgspec
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..core.errors import Refused, WikismithError
from ..core.workspace import Workspace
from ..query.newest import newest_reader
from ..query.reader import Reader

_HITS = 8


def viewer_app(workspace: Workspace, audience: str) -> Starlette:
    site = workspace.exports(audience) / "site"
    if not (site / "index.html").is_file():
        raise Refused(f"There is no site in {site} yet. Run `wikismith build`.")
    reader: Reader | None = None

    def search(request: Request) -> Response:
        nonlocal reader
        try:
            reader = newest_reader(workspace, audience, reader)
            return JSONResponse(msgspec.to_builtins(reader.search(request.query_params.get("q", ""), _HITS)))
        except WikismithError as error:
            return JSONResponse({"error": str(error)}, 400)

    return Starlette(
        routes=[Route("/api/search", search), Mount("/", StaticFiles(directory=site, html=True))],
        # There is no login, so a web page must not reach the wiki by pointing its own name at loopback.
        middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=["127.0.0.1", "localhost"])],
    )
