"""The picture in a link's preview."""

import re
from io import BytesIO

from PIL import Image

from deadheat_server.features.previews.pictures import SIZE
from deadheat_server.features.previews.routes import add_routes
from tests.rigs.records import record
from tests.rigs.site import ADA, CROWD, Visitor
from tests.rigs.stores import opened, store_settings


async def test_every_page_has_a_picture_and_each_result_has_its_own(tmp_path):
    match, pictures = record(*CROWD[:2]), set()
    with store_settings("sqlite", tmp_path) as settings:
        async with opened(settings) as store:
            await store.record_result(match)
            visitor = Visitor(store, public_url="wss://example.org/heat")
            add_routes(visitor._site, None)
            for target in ("/", "/play", f"/players/{ADA.id}", f"/matches/{match.result.match}?t=3"):
                (link,) = re.findall(
                    r'og:image" content="https://example.org(/heat/[^"]+)"', await visitor.html(target)
                )
                page = await visitor.get(link)
                assert (page.content_type, Image.open(BytesIO(page.body)).size) == ("image/png", SIZE)
                pictures.add(page.body)
            assert (await visitor.get("/matches/nothing/preview.png")).status == 404
    assert len(pictures) == 2
