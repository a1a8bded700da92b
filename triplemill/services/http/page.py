"""The page's files. They hold no data, so they need no key."""

from importlib.metadata import distribution
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse

from triplemill.services.direct import require

router = APIRouter(include_in_schema=False)
FILES = {path.name: path for path in (Path(__file__).parent.parent / "page").iterdir()}
FILES["vis-network.js"] = Path(
    str(distribution("pyvis").locate_file("pyvis/lib/vis-9.1.2/vis-network.min.js"))
)
HEADERS = {
    "Cache-Control": "no-cache",
    # vis-network adds its own styles and icons to the page.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
}


@router.get("/")
def index() -> FileResponse:
    return file("index.html")


@router.get("/page/{name}")
def file(name: str) -> FileResponse:
    return FileResponse(require(FILES.get(name), "file", name), headers=HEADERS)
