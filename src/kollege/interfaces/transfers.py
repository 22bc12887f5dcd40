"""The routes behind upload and download URLs. Both stream."""

from urllib.parse import quote

from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import Route

from kollege.core.pipeline import Pipeline
from kollege.core.site import Origin
from kollege.db.query import Row
from kollege.features.files import transfer
from kollege.features.files.links import follow_link
from kollege.features.files.store import store_for

# Only types that cannot hold a script are shown in the browser. All else is a download.
SHOWN_INLINE = ("image/png", "image/jpeg", "image/gif", "image/webp", "image/avif")


def transfer_routes(pipeline: Pipeline) -> list[Route]:
    async def upload(request: Request) -> Response:
        grant = request.path_params["grant"]
        actor, file = await pipeline.read(Origin("file_upload"), lambda tx: follow_link(tx, "uploads", grant))
        transfer.require_empty(file)
        transfer.require_fitting(int(request.headers.get("content-length", 0)))
        try:
            return JSONResponse({"file": await transfer.receive(pipeline, actor, file.public_id, request.stream())})
        except ClientDisconnect:
            return Response(status_code=400)

    async def download(request: Request) -> Response:
        grant = request.path_params["grant"]
        _, file = await pipeline.read(Origin("file_get"), lambda tx: follow_link(tx, "files", grant))
        return await send_file(pipeline, file)

    return [Route("/uploads/{grant}/{name}", upload, methods=["PUT"]), Route("/files/{grant}/{name}", download)]


async def send_file(pipeline: Pipeline, file: Row) -> Response:
    inline = file.content_type in SHOWN_INLINE
    headers = {
        "content-type": file.content_type if inline else "application/octet-stream",
        "content-length": str(file.size),
        "content-disposition": f"{'inline' if inline else 'attachment'}; filename*=UTF-8''{quote(file.name, safe='')}",
        "content-security-policy": "sandbox; default-src 'none'",
        "x-content-type-options": "nosniff",
        "referrer-policy": "no-referrer",
        "cache-control": "no-store",
    }
    return StreamingResponse(await store_for(pipeline.site.settings).open(file.storage_key, file.size), headers=headers)
