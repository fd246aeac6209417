import hmac
import secrets
from http import HTTPStatus
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.middleware.sessions import SessionMiddleware

from workers.config.console import Console
from workers.console.access import NotSignedIn
from workers.console.failures import TITLES, details_of, explain, is_temporary
from workers.console.guard import OriginGuard
from workers.console.rendering import render
from workers.console.routes import (
    classes,
    classify,
    decisions,
    document,
    erasure,
    find,
    model,
    overview,
    pages,
    review,
    sign_in,
    uploads,
)
from workers.console.services import Services

SIGN_IN_SECONDS = 900
AREAS = (
    uploads,
    classify,
    find,
    document,
    pages,
    erasure,
    review,
    decisions,
    classes,
    overview,
    model,
    sign_in,
)
ROUTERS = [area.router for area in AREAS]


def make_app(services: Services) -> FastAPI:
    console = services.settings.console
    # FastAPI's own documentation pages load from other sites.
    app = FastAPI(
        title="scanroute",
        version=version("scanroute"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    app.state.services = services
    for router in ROUTERS:
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _answer_failure)
    # As a middleware of its own, so that answers to unforeseen errors pass through the guard as well.
    app.add_middleware(ExceptionMiddleware, handlers={Exception: _answer_failure})
    # This cookie lasts only for the way to the sign-in provider and back.
    app.add_middleware(
        SessionMiddleware,
        secret_key=_cookie_key(console),
        session_cookie="scanroute-sign-in",
        max_age=SIGN_IN_SECONDS,
        https_only=bool(console.url and console.url.scheme == "https"),
    )
    app.add_middleware(classify.ClassifyLimit)
    app.add_middleware(OriginGuard, console=console)
    return app


def _cookie_key(console: Console) -> str:
    """The same in every console, since the provider may send a person back to any of them."""
    secret = console.oidc and console.oidc.client_secret
    if not secret:
        return secrets.token_hex(32)
    return hmac.new(secret.get_secret_value().encode(), b"sign-in cookie", "sha256").hexdigest()


def _answer_failure(request: Request, error: Exception) -> Response:
    status, message = explain(error)
    if request.url.path.startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        headers = {"WWW-Authenticate": "Bearer"} if isinstance(error, NotSignedIn) else {}
        if is_temporary(error):
            headers["Retry-After"] = "2"
        return JSONResponse({"detail": message} | details_of(error), status, headers)
    if isinstance(error, NotSignedIn):
        wanted = request.url.path + (f"?{request.url.query}" if request.url.query else "")
        return RedirectResponse(f"/sign-in?next={quote(wanted, safe='')}", HTTPStatus.SEE_OTHER)
    return render(request, "error", status, title=TITLES.get(status, "That did not work"), message=message)
