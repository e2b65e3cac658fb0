import csv
import io

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

ROWS = 'First name,last_name,Company\r\nÅsa,Lind,"Fjord, Assay"\r\nMei,Sato,Sato Ceramics\r\n'


def upload(crm, data):
    boundary, body = encode_multipart({"file": FileStorage(io.BytesIO(data), "leads.csv")})
    return crm.send("POST", "/leads/import", [("Content-Type", f"multipart/form-data; boundary={boundary}")], body)


@pytest.mark.parametrize(
    "text",
    [ROWS, ROWS.replace("\r\n", "\r"), ROWS.replace("\r\n", ",,\r\n") + ",,,,\r\n"],
    ids=["windows", "old mac", "emptied cells"],
)
def test_an_uploaded_file_creates_a_record_for_each_row(crm, text):
    answer = upload(crm, text.encode("utf-8-sig"))
    assert [(e.name, e.record.labels[0], e.fields["company"], e.fields["via"]) for e in answer.effects] == [
        ("lead.create", "Åsa Lind", "Fjord, Assay", "import"),
        ("lead.create", "Mei Sato", "Sato Ceramics", "import"),
    ]
    assert len(crm.changes()) == 2


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("mac-roman", 2), ("utf-16", 1)])
def test_a_file_in_another_encoding_is_refused_and_not_garbled(crm, encoding, line):
    answer = upload(crm, ROWS.encode(encoding))
    assert answer.status == 422 and f"Line {line} is not UTF-8" in answer.text
    assert crm.changes() == []


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ROWS + "Only,Name", "Row 3: Company is required."),
        ("Shoe size\n42", "no column called"),
        ("Company\na,b", "more values than"),
        (ROWS + 'Ida,Berg,"Berg Tools\nLeo,Roth,Roth Glass', "quotes in line 4"),
        ("First name;Last name;Company\nIda;Berg;Berg Tools", "with commas"),
        ("Last name,last_name,Company\nBerg,Roth,Berg Tools", "is there twice"),
        ("", "Choose a file"),
    ],
)
def test_one_wrong_row_imports_nothing(crm, rows, message):
    answer = crm.post("/leads/import", {"rows": rows})
    assert answer.status == 422 and message in answer.text
    assert not any(effect.ok for effect in answer.effects)
    assert crm.changes() == []


@pytest.mark.parametrize(("form", "ids"), [({"q": "marlow"}, [7, 8, 9]), ({"q": "marlow", "ids": [7, 1]}, [1, 7])])
def test_an_export_holds_the_selection_or_else_the_search(crm, form, ids):
    answer = crm.post("/contacts/export", form)
    (effect,) = answer.effects
    assert (effect.name, effect.fields["count"], sorted(effect.fields["id"])) == ("contact.export", len(ids), ids)
    assert answer.header("content-disposition") == 'attachment; filename="contacts.csv"'
    assert [row["Email"] for row in csv.DictReader(answer.text.splitlines())] == effect.fields["email"]
