def test_a_merge_moves_history_and_fills_only_the_gaps(crm):
    crm.post("/contacts/10/merge", {"into": "Bea Lund"})
    assert crm.sql("SELECT email || ' ' || job_title FROM contacts WHERE last_name = 'Lund'") == [
        "b.lund@northgate.test Department head"
    ]
    assert crm.sql("SELECT id FROM cases WHERE contact_id = 11") == [5, 6]


def test_a_contact_is_not_merged_into_itself(crm):
    assert crm.post("/contacts/10/merge", {"into": "Beatrice Lund"}).status == 422
    assert crm.changes() == []


def test_a_lead_is_converted_once_and_joins_an_existing_account(crm):
    crm.post("/leads/1/edit", {"company": "corvid freight"})
    assert [crm.post("/leads/1/convert").status for _ in range(2)] == [303, 409]
    assert crm.sql("SELECT account_id FROM contacts WHERE last_name = 'Brook'") == [3]


def test_an_email_reports_every_recipient(crm):
    form = {"to_address": "Ann <Ann@a.test>; b@b.test", "cc": "c@c.test", "subject": "Hi", "body": "Hello"}
    (effect,) = crm.post("/emails/new", form).effects
    assert (effect.name, effect.fields["recipients"]) == ("email.send", ["ann@a.test", "b@b.test", "c@c.test"])


def test_a_note_needs_a_record(crm):
    assert "must belong to" in crm.post("/notes/new", {"text": "Loose"}).effects[0].error
