import random
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from wikismith.core.documents import Block, Document
from wikismith.stages.chunks.cutting import LONGEST_CHUNK, cut

blocks = st.builds(
    Block,
    st.sampled_from(["heading", "paragraph", "item", "code"]),
    st.builds(
        lambda text, times: (text * times).strip(), st.text("ab .\n語", min_size=1), st.integers(1, 900)
    ).filter(bool),
)


def texts(document):
    return [document.text[start:end] for start, end in cut(document)]


@given(st.lists(blocks, max_size=8))
def test_chunks_are_bounded_ordered_and_lose_no_word(blocks):
    document = Document(tuple(blocks))
    spans = cut(document)
    assert all(0 < end - start <= LONGEST_CHUNK for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    assert "".join("".join(texts(document)).split()) == "".join(document.text.split())


def test_one_edit_changes_about_one_chunk():
    chance = random.Random(0)
    paragraphs = [
        " ".join(f"w{chance.randrange(999)}" for _ in range(chance.randint(20, 150))) + "."
        for _ in range(300)
    ]
    before = set(texts(Document(tuple(Block("paragraph", text) for text in paragraphs))))
    changed = []
    for place in range(0, 300, 7):
        edited = [text + " One more sentence." * (number == place) for number, text in enumerate(paragraphs)]
        changed.append(len(set(texts(Document(tuple(Block("paragraph", text) for text in edited)))) - before))
    assert max(changed) <= 3
    assert sum(changed) / len(changed) < 1.2
