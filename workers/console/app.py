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

from workers.console.access import NotSignedIn
from workers.console.failures import explain
from workers.console.guard import Guard
from workers.console.rendering import render
from workers.console.routes import decisions, document, find, model, overview, review, sign_in, uploads
from workers.console.services import Services

SESSION_SECONDS = 12 * 3600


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
    for area in (uploads, find, document, review, decisions, overview, model, sign_in):
        app.include_router(area.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    for kind in (HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _answer_failure)
    # As a middleware of its own, so that answers to unforeseen errors pass through the guard as well.
    app.add_middleware(ExceptionMiddleware, handlers={Exception: _answer_failure})
    # A new key at each start, so that a token taken out of the config ends its sessions.
    app.add_middleware(
        SessionMiddleware,
        secret_key=secrets.token_hex(32),
        session_cookie="scanroute",
        max_age=SESSION_SECONDS,
        https_only=bool(console.url and console.url.scheme == "https"),
    )
    app.add_middleware(Guard, console=console)
    return app


def _answer_failure(request: Request, error: Exception) -> Response:
    status, message = explain(error)
    if request.url.path.startswith("/api/") or "text/html" not in request.headers.get("accept", ""):
        challenge = {"WWW-Authenticate": "Bearer"} if isinstance(error, NotSignedIn) else None
        return JSONResponse({"detail": message}, status, challenge)
    if isinstance(error, NotSignedIn):
        wanted = request.url.path + (f"?{request.url.query}" if request.url.query else "")
        return RedirectResponse(f"/sign-in?next={quote(wanted, safe='')}", HTTPStatus.SEE_OTHER)
    return render(request, "error", status, title=status.phrase, message=message)
