"""The other words by which a site may call an effect's action or its kind of record."""

import re

from pytest_stwab.reading.words import request_words as words
from pytest_stwab.reading.words.request_words import stems
from pytest_stwab.reading.words.verbs import VERB_STEMS

CREATING = stems("create add new insert")
TURNING_INTO = stems("convert instantiate")
"""These make a record of another kind than the one that they name."""
IMPORTING = TURNING_INTO | stems("import upload clone duplicate copy fork")
SENDING = stems("send email mail notify")
EXPORTING = stems("export download")
SHOWING = stems("publish share")
SETTING_A_STATE = SHOWING | stems("close resolve assign approve reject merge refund pay cancel archive export ban")
ENDING = stems("drop truncate expunge prune empty clear anonymize redact kick merge cancel revoke void terminate")
"""These may be the end of a record, as a delete is."""
# Before the bar, words for one action. After it, other actions that may bring it about.
_WAYS = (
    "create add new insert | register place generate upsert",
    "send email mail notify | resend reply forward deliver remind reminder invite invitation broadcast notification",
    "comment reply respond | note message answer",
    "refund reimburse | reverse reversal credit creditmemo chargeback repay void return",
    "pay charge | payment payout settle capture checkout transfer purchase buy",
    "buy purchase order checkout | pay payment place",
    "transfer | payment payout pay wire withdraw withdrawal move owner ownership",
    "publish | release live deploy unhide public schedule",
    "unpublish | hide retract withdraw offline",
    "merge | automerge squash combine consolidate deduplicate",
    "assign reassign | assignee assignment claim take owner delegate transfer",
    "close resolve | solve complete finish done transition",
    "share | invite invitation permission collaborator grant acl access public",
    "invite | invitation member membership collaborator share",
    "export download | dump backup csv xlsx",
    "approve | approval accept authorize validate confirm decision review",
    "reject decline deny | refuse decision review",
    "cancel | void terminate abort decline stop withdraw unsubscribe delete destroy",
    "run start trigger | retry rerun build play execute launch dispatch",
    "deploy release | promote rollout rollback redeploy publish",
    "ban block suspend disable deactivate | lock",
    "enable activate | reactivate unlock unblock resume",
    "grant | add assign promote permission role",
    "revoke | delete destroy remove",
    "restart reboot | reset",
    "restore revert | rollback undo recover undelete",
    "book reserve | reservation appointment schedule",
)
WAYS = [(stems(line.partition("|")[0]), stems(line.partition("|")[2])) for line in _WAYS]
NAMES = [
    stems(group)
    for group in (
        "contact person people customer client partner",
        "user member people account profile me register signup invite invitation",
        "company organization organisation org account partner",
        "issue ticket bug case incident request",
        "task todo card",
        "opportunity deal",
        "comment note reply",
        "email mail message",
        "message chat post",
        "post article entry topic thread",
        "file document doc attachment",
        "folder directory file",
        "repo repository project",
        "product variant sku listing",
        "order checkout purchase buy",
        "booking reservation appointment",
        "event meeting appointment calendar",
        "invoice bill",
        "stock inventory",
        "settings setting option config configuration preference pref",
        "item line cart basket",
        "discount coupon voucher promotion",
    )
]
"""Words that may stand for one kind of record."""
ANY_RECORD = stems("record object entity node resource row item entry content")
MODEL = re.compile(r"(?:^|\.)(?:model|module|doctype|entity|table|collection|resource|type|url)$", re.IGNORECASE)
"""The fields in which a general address is told the kind of record."""
PROPERTIES = stems("password price role email address status permission priority owner plan stock grade salary limit")
"""An effect may be named after a field of some record."""
PARTS = stems("label tag assignee line item field attribute property")
"""To change one of these is to change the record that has it."""
TEXTS = stems("title subject name summary description body text content note comment address street city zip phone")
ASIDES = stems(
    "banner callout tour onboarding cookie consent preference pref star watcher like reaction favorite favourite "
    "bookmark notification cart basket coupon language locale"
)
"""What a visitor keeps for themselves, beside the site's records."""
KEEPING = words.SAVING | words.DESTROYING | CREATING | stems("read mark dismiss clear toggle")
"""What is ordinarily done to those."""
SEARCHING = stems("search filter preview autocomplete typeahead suggest validate lint lookup datatable count")
SIGNING = stems("login logout logoff signin signout session")
LEAVING_AS_IT_IS = (
    (words.READING - stems("open review verify sort"))
    | words.DESTROYING
    | EXPORTING
    | stems("create new clone duplicate copy fork print comment reply star unstar like follow unfollow watch vote")
    | stems("bookmark favorite favourite dismiss login logout")
)
"""Actions on a record that do not change it."""
FILLERS = stems("admin web inline quick selected all many multiple mass one by id")
VERBS = words.DOING | VERB_STEMS | CREATING | IMPORTING | stems("toggle upsert resolve complete claim void terminate")
ALSO_THINGS = stems("post comment order book email mail file issue contact report record label tag list review")
"""In /post/edit the first word is the record."""
