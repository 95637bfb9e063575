import json

import pytest

from tests.readers.making import document, items, mail, mbox, zipped


def said(read):
    turns = (block for block in read.blocks if block.speaker and block.text != f"{block.speaker}:")
    return [(block.speaker, block.date or block.locator, block.text) for block in turns]


@pytest.mark.parametrize(
    ("body", "subtype"),
    [
        ("Yes, at noon.\n\nOn 1 Apr 2025, Ansa Birkeland\n<a@example.org> wrote:\n> Do we sail?\n", "plain"),
        ("> Do we sail?\n\nYes, at noon.\n-- \nWren, Software Team", "plain"),
        ("Yes, at noon.\n\n-----Original Message-----\nFrom: Ansa\nSent: Tuesday\n\nDo we sail?", "plain"),
        (
            "<p>Yes, at noon.</p>"
            "<div class='gmail_quote'>Ansa wrote:<blockquote>Do we sail?</blockquote></div>",
            "html",
        ),
        (
            "<p>Yes, at noon.</p><hr><p><b>From:</b> Ansa<br><b>Sent:</b> Tuesday</p><p>Do we sail?</p>",
            "html",
        ),
    ],
)
def test_a_reply_keeps_only_its_own_words(body, subtype):
    read = document("a.eml", mail("Wren Okonby", "Re: Sailing", body, 2, subtype=subtype))
    assert said(read) == [("Wren Okonby", "2025-04-02", "Yes, at noon.")]


def test_a_forward_is_its_first_writers():
    body = (
        "See below.\n\n---------- Forwarded message ---------\nFrom: Ansa B <a@example.org>\n"
        "Date: 1 March 2025\n\nWe sail."
    )
    assert said(document("a.eml", mail("Wren", "Fwd: Sailing", body, 2))) == [
        *(("Wren", "2025-04-02", "See below."), ("Ansa B", "2025-03-01", "We sail."))
    ]


def test_attachments_are_items_under_their_mail():
    read = items(
        "a.eml", mail("Wren", "Rota", "Attached.", attachment=("../rota.csv", b"Day,Who\nMonday,Ansa\n"))
    )
    assert list(read) == ["a.eml", "a.eml/rota.csv"]
    assert read["a.eml/rota.csv"].document.text == "Day: Monday; Who: Ansa"


def test_a_new_message_changes_only_its_thread():
    mails = [mail("Ansa", "Sailing", "Do we sail?", 1), mail("Hester", "Fares", "They rise.", 2)]
    before = items("box", mbox(*mails))
    after = items("box", mbox(*mails, mail("Wren", "Re: Sailing", "Yes.", 3, In_Reply_To="<1@example.org>")))
    [changed] = [path for path in after if after[path] != before[path]]
    assert changed.startswith("box/2025-04-01 Sailing")
    assert said(after[changed].document) == [
        ("Ansa", "2025-04-01", "Do we sail?"),
        ("Wren", "2025-04-03", "Yes."),
    ]


def test_mhtml():
    page = mail("Saved", "Tides", "<h1>Tides</h1><p>They turn.</p>", subtype="html")
    assert document("a.mhtml", page).text == "Tides\n\nThey turn."


def test_a_zipped_slack_export():
    first = [
        {
            "ts": "1743498000.1",
            "user": "U2",
            "subtype": "channel_join",
            "text": "<@U2> has joined the channel",
        },
        {
            "ts": "1743498001.1",
            "thread_ts": "1743498001.1",
            "user": "U1",
            "text": "<@U2>, is *fuel* &lt; 50%? :eyes:",
        },
        {"ts": "1743498002.1", "user": "U2", "text": "Lunch is in <#C1|galley>."},
    ]
    second = [{"ts": "1743584400.1", "thread_ts": "1743498001.1", "user": "U2", "text": "It is full."}]
    users = [{"id": "U1", "real_name": "Ansa"}, {"id": "U2", "profile": {"real_name": "Wren"}}]
    files = {
        "ops/2025-04-01.json": first,
        "ops/2025-04-02.json": second,
        "users.json": users,
        "channels.json": [],
    }
    read = items("s.zip", zipped({name: json.dumps(content) for name, content in files.items()}))
    assert said(read.pop("s.zip/ops/2025-04-01.json").document) == [
        ("Ansa", "2025-04-01", "Wren, is fuel < 50%?"),
        ("Wren", "2025-04-02", "It is full."),
        ("Wren", "2025-04-01", "Lunch is in #galley."),
    ]
    assert [item.status for item in read.values()] == ["skipped"] * 3


@pytest.mark.parametrize(
    "captions",
    [
        "WEBVTT\n\n01:05.000 --> 01:07.000\n<v Ansa>We sail\n\n01:07.000 --> 01:09.000\n<v "
        "Ansa>at noon.</v>\n\n"
        "01:09.000 --> 01:10.000\n<v Wren>Good.",
        "1\n00:01:05,000 --> 00:01:07,000\nAnsa: We <i>sail</i>\n\n2\n00:01:07,000 --> "
        "00:01:09,000\nat noon.\n\n"
        "3\n00:01:09,000 --> 00:01:10,000\nWren: Good.",
    ],
)
def test_captions_become_sentences_with_speakers(captions):
    read = document("meeting.txt", captions)
    assert said(read) == [("Ansa", "00:01:05", "We sail at noon."), ("Wren", "00:01:09", "Good.")]
    assert read.text == "Ansa:\n\nWe sail at noon.\n\nWren:\n\nGood."
