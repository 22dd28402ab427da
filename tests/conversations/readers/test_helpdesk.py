import csv
import io
import json
from datetime import UTC, datetime

import polars as pl
import pytest
from openpyxl import Workbook

from graph_engine.conversations.transcript import Attachment
from graph_engine.errors import InputError

EXPORT = """Ticket ID,Author Type,Body,Created At,Public,Channel,Attachments
007,Bot,"Line one
line two",2026-03-14 09:31,true,web,
008,Visitor,Hello,2026-03-14 09:30,true,app,
007,Agent,Refunded.,2026-03-14 09:40,true,web,
007,End-User,=Broken,2026-03-14 09:30,true,web,a.png; bill.pdf
008,BOT,Hi,2026-03-14 09:32,true,app,
007,Agent,Looks genuine,2026-03-14 09:35,false,web,
"""
ROWS = list(csv.DictReader(io.StringIO(EXPORT)))


def test_rows_are_grouped_and_ordered_with_notes_and_people_kept_apart(read):
    first, second = read(EXPORT, "export.csv").conversations
    assert [(turn.role, turn.text) for turn in first.turns] == [
        ("customer", "=Broken"),
        ("agent", "Line one\nline two"),
        ("note", "Looks genuine"),
        ("human_agent", "Refunded."),
    ]
    assert first.turns[0].attachments == (Attachment("image", "a.png"), Attachment("file", "bill.pdf"))
    assert (first.id, second.id, first.tools_recorded, first.metadata) == (
        "007",
        "008",
        False,
        {"Channel": "web"},
    )
    assert first.started_at == datetime(2026, 3, 14, 9, 30, tzinfo=UTC)


def write_workbook(path):
    book = Workbook()
    for row in [["Chats in March"], [], list(ROWS[0]), *(list(row.values()) for row in ROWS)]:
        book.active.append(row)
    book.active["C7"].data_type = "s"
    book.save(path)


WRITERS = {
    "tsv": lambda path: pl.DataFrame(ROWS).write_csv(path, separator="\t"),
    "parquet": lambda path: (
        pl.DataFrame(ROWS).with_columns(pl.col("Created At").str.to_datetime()).write_parquet(path)
    ),
    "json": lambda path: path.write_text(json.dumps(ROWS)),
    "xlsx": write_workbook,
}


@pytest.mark.parametrize("ending", WRITERS)
def test_every_kind_of_table_gives_the_same_conversations(read, tmp_path, ending):
    WRITERS[ending](path := tmp_path / f"export.{ending}")
    assert read(path).conversations == read(EXPORT, "export.csv").conversations


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("008,Wizard,Hm,2026-03-14 09:33,true,app,", "unknown role `Wizard`"),
        ("008,Bot,Hm,soon,true,app,", "`soon` is not a time"),
        ("008,Bot,Hm,,true,app,", "has no time"),
        ("008,Bot,Hm,2026-03-14 09:33,perhaps,app,", "`public` is `perhaps`"),
    ],
)
def test_a_bad_row_spoils_its_whole_conversation_and_no_other(read, row, cause):
    reading = read(EXPORT + row, "export.csv")
    [problem] = reading.problems
    assert (reading.ids, problem.location.line) == (["007"], 9)
    assert problem.message.startswith("conversation `008`") and cause in problem.message


def test_a_row_with_no_id_spoils_the_conversation_above_it(read):
    reading = read("chat,role,text\n1,user,a\n,bot,b\n2,user,c\n2,bot,d", "export.csv")
    assert (reading.ids, [problem.location.line for problem in reading.problems]) == (["2"], [3])


def test_an_agent_is_the_ai_unless_there_is_also_a_bot(read):
    assert read("chat,role,text\n1,customer,a\n1,agent,b", "export.csv").script == ["customer: a", "agent: b"]


def test_a_conversation_that_only_a_person_answered_is_kept_for_the_run_to_count(read):
    reading = read(EXPORT + "9,Visitor,a,2026-03-15,,,\n9,Agent,b,2026-03-15,,,", "export.csv")
    assert [turn.role for turn in reading.conversations[2].turns] == ["customer", "human_agent"]


def test_the_ai_can_be_named_among_authors_who_share_a_role(read):
    export = "chat,role,author,text\n1,user,Ann,a\n1,agent,Fin,b\n1,agent,Sam,c"
    assert "several authors" in read(export, "export.csv").notes[0]
    assert read(export, "export.csv", mapping={"agent": "Fin"}).script[1:] == ["agent: b", "human_agent: c"]


DATED = "chat,role,text,time\n1,user,a,03/04/2026 10:00\n1,bot,b,03/04/2026 10:01\n"


@pytest.mark.parametrize(("other", "month"), [("25/04/2026", 4), ("04/25/2026", 3)])
def test_one_clear_date_settles_the_whole_column(read, other, month):
    assert read(f"{DATED}2,user,c,{other}", "export.csv").conversations[0].started_at.month == month


def test_dates_that_nothing_settles_are_refused_until_the_user_says(read):
    with pytest.raises(InputError, match=r"(?s)export\.csv:2: .*--map dates=day-first"):
        read(DATED, "export.csv")
    assert read(DATED, "export.csv", mapping={"dates": "day-first"}).only.started_at.month == 4


def test_dates_written_both_ways_are_refused(read):
    with pytest.raises(InputError, match="one way"):
        read(f"{DATED}2,user,c,25/04/2026\n2,bot,d,04/25/2026", "export.csv")


@pytest.mark.parametrize(
    "export",
    [
        "chat,role,text,time\n1,user,c,2026-03-14 9:31\n1,bot,b,2026-03-14 9:30\n1,user,a,2026-03-14 9:30",
        "chat,role,text,seq\n1,user,c,10\n1,user,a,1\n1,bot,b,2",
        "chat,role,text,message id\n1,user,c,10\n1,user,a,1\n1,bot,b,2\n1,bot,b,2",
        "chat,role,text,date,time\n1,user,c,2026-03-15,8:00\n"
        "1,user,a,2026-03-14,9:00\n1,bot,b,2026-03-14,1:00 PM",
    ],
)
def test_order_comes_from_times_positions_or_message_ids(read, export):
    assert read(export, "export.csv").script == ["customer: a", "agent: b", "customer: c"]


def test_unusual_headers_are_refused_until_they_are_mapped(read):
    export = "Vorgang;Rolle;Text\n1;Kunde;Hallo\n1;Bot;Tag"
    with pytest.raises(InputError, match="--map id=COLUMN --map role=COLUMN; the columns are `Vorgang`"):
        read(export, "export.csv")
    mapping = {"id": "vorgang", "role": "Rolle", "customer": "Kunde"}
    assert read(export, "export.csv", mapping=mapping).script == ["customer: Hallo", "agent: Tag"]


def test_message_ids_are_not_mistaken_for_conversation_ids(read):
    with pytest.raises(InputError, match="does not name conversations"):
        read("id,ref,role,text\n1,a,user,x\n2,a,bot,y", "export.csv")


def test_two_businesses_never_share_a_conversation(read):
    [problem] = read("chat,business,role,text\n1,a,user,x\n1,b,user,y", "export.csv").problems
    assert "both `a` and `b`" in problem.message


def test_open_tickets_are_in_progress_only_on_request(read):
    export = "chat,role,text,status\n1,user,a,Open\n1,bot,b,Open"
    reading = read(export, "export.csv")
    assert (reading.only.in_progress, reading.notes) == (
        False,
        ["open tickets read as complete conversations: 1"],
    )
    assert read(export, "export.csv", mapping={"status": "status"}).only.in_progress


def test_metadata_survives_a_stray_spelling_and_a_varying_column_is_named(read):
    reading = read("chat,role,text,via,mood\n1,user,a,Web.,-1\n1,bot,b,web,1\n1,user,c,web,1", "export.csv")
    assert reading.only.metadata == {"via": "web"}
    assert reading.notes == ["conversations whose `mood` varies, so is not metadata: 1"]


def test_an_export_with_its_text_stripped_is_not_judged(read):
    assert "messages are empty" in read("chat,role,text\n1,user,\n1,bot,", "export.csv").problems[0].message


@pytest.mark.parametrize("account", ["guest", "admin"])
def test_the_role_is_in_the_column_that_holds_both_sides(read, account):
    reading = read(f"chat,user_type,sender,text\n1,{account},user,a\n1,{account},bot,b", "export.csv")
    assert (reading.script, reading.only.metadata) == (["customer: a", "agent: b"], {"user_type": account})


def test_doubtful_roles_draw_a_warning(read):
    assert read("chat,role,text\n1,contact,a\n1,user,b", "export.csv").notes == [
        "`contact` and `user` share a conversation, and each is read as the customer",
        "files in which the AI agent never speaks: 1",
    ]


@pytest.mark.parametrize(
    ("key", "shown", "hidden"),
    [
        ("Private note", "", "Yes"),
        ("Comment public", "true", "false"),
        ("is_private", False, True),
        ("public", True, False),
        ("type", "comment", "note"),
        ("part_type", "comment", "note"),
    ],
)
def test_a_note_is_never_speech_whether_it_is_a_row_or_nested(read, key, shown, hidden):
    messages = [{"role": "bot", "text": "a", key: shown}, {"role": "bot", "text": "b", key: hidden}]
    assert read([{"messages": messages}]).script == ["agent: a", "note: b"]
    assert read(f"chat,role,text,{key}\n1,bot,a,{shown}\n1,bot,b,{hidden}", "a.csv").script[1] == "note: b"


def test_a_comments_time_comes_before_its_tickets(read):
    export = "chat,Created at,Comment created at,role,text\n1,2026-03-01,2026-03-03,bot,b\n"
    assert read(export + "1,2026-03-01,2026-03-02,user,a", "a.csv").script == ["customer: a", "agent: b"]


def test_rows_of_one_minute_run_the_way_the_file_does(read):
    export = "chat,time,role,text\n1,2026-03-02,bot,b\n1,2026-03-01,user,a\n"
    export += "2,2026-03-01,bot,b\n2,2026-03-01,user,a"
    first, second = read(export, "export.csv").conversations
    assert first.turns == second.turns


def test_nested_messages_that_are_newest_first_are_turned_round(read):
    messages = [
        {"role": "bot", "text": "b", "sentAt": "2026-03-02"},
        {"role": "user", "text": "a", "sentAt": "2026-03-01"},
    ]
    reading = read([{"messages": messages}])
    assert (reading.script, reading.only.started_at.day) == (["customer: a", "agent: b"], 1)


def test_who_an_agent_is_holds_for_a_whole_file_of_nested_messages(read):
    casts = [["customer", "agent"], ["customer", "bot"], ["customer", "bot", "agent"]]
    reading = read(
        [{"id": n, "messages": [{"role": r, "text": "a"} for r in cast]} for n, cast in enumerate(casts)]
    )
    assert [c.turns[-1].role for c in reading.conversations] == ["human_agent", "agent", "human_agent"]
    assert reading.notes == ["`agent` is read as a human agent who took over"]


def test_an_id_that_a_spreadsheet_rounded_is_refused(read):
    reading = read(
        "chat,role,text\n2.15471E+14,user,a\n2.15471E+14,bot,b\n12e45,user,a\n12e45,bot,b", "a.csv"
    )
    assert reading.ids == ["12e45"] and "rounded" in reading.problems[0].message


def test_events_are_dropped_and_html_becomes_text(read):
    parts = [
        ("user", "comment", "<p>I can&#39;t</p>"),
        ("bot", "assignment", ""),
        ("bot", "comment", "Close it with </p>"),
        ("bot", "comment", ""),
    ]
    messages = [{"role": role, "part_type": kind, "body": body} for role, kind, body in parts]
    script = ["customer: I can't", "agent: Close it with </p>", "agent: "]
    assert read([{"chat": 1} | message for message in messages]).script == script
    assert read([{"messages": messages}]).script == script
    assert read([{"messages": [{"role": "user", "content": "<p>a</p>"}]}]).script == ["customer: <p>a</p>"]


def test_a_picture_in_an_html_body_is_an_attachment(read):
    [turn] = read([{"chat": 1, "role": "user", "body": '<div><img src="/a.png?x=1"></div>'}]).only.turns
    assert turn.attachments == (Attachment("image", "a.png"),)


INTERCOM = {
    "type": "conversation",
    "id": "1",
    "created_at": 1772359200,
    "state": "closed",
    "source": {"id": "9", "body": "<p>a</p>", "author": {"type": "lead"}},
    "conversation_parts": {
        "total_count": 3,
        "conversation_parts": [
            {"id": "2", "part_type": "comment", "body": "<p>b</p>", "author": {"type": "bot"}},
            {"id": "3", "part_type": "note", "body": "<p>c</p>", "author": {"type": "admin"}},
            {"id": "4", "part_type": "close", "body": None, "author": {"type": "admin"}},
        ],
    },
}


def test_intercoms_first_message_is_kept(read):
    reading = read(json.dumps({"type": "conversation.list", "conversations": [INTERCOM]}))
    assert (reading.script, reading.only.metadata) == (
        ["customer: a", "agent: b", "note: c"],
        {"status": "closed"},
    )


@pytest.mark.parametrize("parts", [None, INTERCOM["conversation_parts"] | {"total_count": 501}])
def test_an_intercom_conversation_with_parts_missing_is_refused(read, parts):
    assert "are missing" in read([INTERCOM | {"conversation_parts": parts}]).problems[0].message


@pytest.mark.parametrize(("status", "warned"), [("solved", False), ("escalated", False), ("Open", True)])
def test_a_helpdesks_own_status_is_metadata(read, status, warned):
    reading = read([{"status": status, "messages": [{"role": "user", "content": "a"}]}])
    assert (reading.only.metadata, reading.only.in_progress) == ({"status": status}, False)
    assert bool(reading.notes) == warned


@pytest.mark.parametrize("status", ["in_progres", "progress", "incomplete"])
def test_a_near_miss_of_in_progress_never_passes_for_complete(read, status):
    message = {"role": "user", "content": "a"}
    for record in ({"messages": [message]}, {"chat": 1} | message):
        assert "unknown `status`" in read([record | {"status": status}]).problems[0].message


@pytest.mark.parametrize(
    ("export", "kept"),
    [
        ("chat,role,text\n1,user,a\n1,bot,b, c\n2,user,a\n2,bot,b", ["2"]),
        ("chat,role,text\n1,user,a\n1,bot\n2,user,a\n2,bot,b", ["2"]),
        ("chat,role,text\n1,user,a, b\n1,bot,b, c\n2,user,a\n2,bot,b", ["2"]),
        ("text,role,chat\na,user,1\nb, c,bot,1\na,user,2\nb,bot,2", ["2"]),
    ],
)
def test_a_ragged_row_spoils_only_its_conversation(read, export, kept):
    reading = read(export, "export.csv")
    [problem] = reading.problems
    assert reading.ids == kept and "cells, but the header" in problem.message


def test_a_ragged_row_of_no_known_conversation_spoils_the_file(read):
    with pytest.raises(InputError, match=r"export\.csv:4: .*its conversation is unknown"):
        read("chat,role,text\n1,user,a\n1,bot,first line\nsecond line", "export.csv")
