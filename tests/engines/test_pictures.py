import io

import pytest
from PIL import Image

from tests.engines.support import gate

NOTE = "# Coast\n\nThe coast is rocky.\n\n![](light.png)\n"


def picture(colour):
    file = io.BytesIO()
    Image.new("RGB", (320, 240), colour).save(file, "PNG")
    return file.getvalue()


@pytest.fixture
def vault(sandbox):
    return sandbox.configure('engine = "claude"').add({"coast.md": NOTE, "light.png": picture("red")})


def test_a_picture_is_described_once_checked_and_cited_as_an_image(vault, scripted):
    built = gate(vault)
    [described] = scripted.asked("describe_image")
    assert described.images == 1
    assert "light.png" not in str(described.body)
    assert any(each.images for each in scripted.asked("supervise"))
    seen = built.claims.filter(block_kind="image", status="current")
    assert sorted(seen["locator"]) == ["image", "image, line 5"]

    gate(vault.add({"light.png": picture("blue")}))
    assert len(scripted.asked("describe_image")) == 2


def test_pictures_can_be_left_out_for_a_text_only_model(vault, scripted):
    assert gate(vault.configure('engine = "claude"\n[models]\nimages = false')).unfinished == []
    assert not any(each.images for each in scripted.requests)


def test_a_damaged_picture_does_not_hold_its_source_back(vault, scripted):
    built = gate(vault.add({"light.png": picture("red")[:60]}))
    assert built.sources["coast.md"]["status"] == "ok"
    assert built.claims["statement"].to_list() == ["The coast is rocky."]
