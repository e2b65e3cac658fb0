"""The words by which a write can be told from an effect. One that stands in none of these lists excuses nothing."""

import re

from pytest_stwab.reading.words import request_words as words
from pytest_stwab.reading.words.request_words import stems
from pytest_stwab.reading.words.verbs import VERB_STEMS

CREATING = stems(
    "create add new insert hinzufügen erstellen anlegen ajouter créer añadir agregar crear adicionar criar "
    "aggiungi toevoegen dodaj lisää добавить создать 追加 作成 添加 新建 추가"
)
STORING = stems(
    "save autosave update edit change modify set patch put write store submit commit draft onchange reorder "
    "speichern aktualisieren enregistrer sauvegarder guardar actualizar salvar salva opslaan zapisz uložit spara "
    "gem lagre tallenna kaydet сохранить 保存 更新 저장"
)
"""These say no more than that what was entered is kept."""
EDITING = stems("update edit change modify rename")
HANDING_IN = stems("post apply")
CHANGING = words.SAVING - stems("submit")
JOINING = stems("and then as with und als mit et avec y con e com en i и")
"""After one of these, a button names a second action."""
TURNING_INTO = stems("convert instantiate")
"""These make a record of another kind than the one that they name."""
IMPORTING = TURNING_INTO | stems("import upload clone duplicate copy fork")
SENDING = stems("send email mail notify")
EXPORTING = stems("export download")
PAYING = stems("refund pay transfer")
SHOWING = stems("publish share")
SETTING_A_STATE = (
    SHOWING
    | EXPORTING
    | SENDING
    | stems(
        "close resolve assign approve reject merge refund pay cancel archive ban disable enable grant revoke run "
        "deploy transfer ship void unpublish lock restart"
    )
)
"""Actions that take more than saving a text."""
ENDING = stems(
    "drop truncate expunge prune empty clear anonymize redact kick merge cancel revoke void terminate archive"
)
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
    "unpublish | hide retract withdraw offline archive",
    "merge | automerge squash combine consolidate deduplicate",
    "assign reassign | assignee assignment claim take owner delegate transfer",
    "close resolve | solve complete finish done transition archive",
    "share | invite invitation permission collaborator grant acl access public",
    "invite | invitation member membership collaborator share",
    "export download | dump backup csv xlsx",
    "approve | approval accept authorize validate confirm decision review",
    "reject decline deny | refuse decision review",
    "cancel | void terminate abort decline stop withdraw unsubscribe delete destroy",
    "run start trigger | retry rerun build play execute launch dispatch",
    "deploy release | promote rollout rollback redeploy publish",
    "ban block suspend disable deactivate | lock archive",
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
        "discount coupon voucher promotion price",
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
REMARKS = stems(
    "comment note reply review journal kommentar kommentare kommentieren notiz notizen commentaire commenter "
    "comentario comentar comentário nota commento commenti opmerking komentarz комментарий コメント 评论"
)
TEXTS = REMARKS | stems(
    "title subject name summary description body text content message address street city zip phone bio html "
    "nickname titel betreff beschreibung inhalt titre texte contenu titulo título texto descripcion nombre nom "
    "nome"
)
DETAILS = stems(
    "priority severity category label tag assignee assigned milestone due deadline estimate hours color colour "
    "country postcode internal done complete tracking starred pinned favorite favourite unread read seen"
)
"""Fields that describe a record, and do not decide what becomes of it."""
STATES = stems("status state stage resolution visibility folder column list parent bucket lane action op mode kind")
UNFINISHED = stems("open new draft pending waiting on hold in progress doing to do todo backlog feedback")
SETTINGS = stems("settings option config configuration policy rule automation")
"""What is saved here may act on any record."""
KINDS = (
    frozenset().union(*NAMES) - SETTINGS - stems("request me register signup item line cart basket")
    | REMARKS
    | stems(
        "label tag category assignee collaborator activity feedback payment relation attachment address time timelog "
        "worklog milestone draft autosave media upload shipment call view"
    )
)
"""Kinds of record that are known well enough to be told from others."""
PEOPLE = stems("contact person people customer client partner user member account profile company")
BROAD = PEOPLE | stems("document file product article")
"""A kind of record that is in no list may be one of these."""
ASIDES = stems(
    "banner callout tour onboarding cookie consent preference pref star watcher like reaction favorite favourite "
    "bookmark notification cart basket coupon language locale lang setlang theme sidebar layout ui recent viewed "
    "vote tab currency wishlist compare warenkorb panier carrito"
)
"""What a visitor keeps for themselves, beside the site's records."""
SLIGHT = ASIDES - stems("cart basket warenkorb panier carrito notification consent") | stems(
    "unstar watch unwatch follow unfollow pin unpin upvote dismiss read unread seen print pdf download collapse expand"
)
"""Actions that change nothing but how a record is shown to the visitor."""
MARKING = stems("mark toggle")
SHOWING_A_COPY = stems("print pdf")
ONLY_READING = words.READING - stems("open review verify sort select subscribe unsubscribe") | stems(
    "refresh reload history"
)
DECISIVE = REMARKS | stems(
    "close reopen resolve complete assign reassign approve reject rename label tag attach ship refund pay send "
    "email forward share invite publish export download upload archive book log lock unlock"
)
"""Actions that say what they do. To move, apply, reset or import may be to do anything."""
KEEPING = words.SAVING | words.DESTROYING | CREATING | stems("read mark dismiss clear toggle")
"""What is ordinarily done to those."""
SEARCHING = stems(
    "search filter preview autocomplete typeahead suggest validate lint lookup datatable count suche suchen "
    "filtern vorschau recherche rechercher filtrer buscar busca filtrar pesquisar cerca zoeken szukaj sök hae "
    "поиск найти 検索 搜索 검색"
)
PAGING = stems("next previous more go ok apply refresh weiter zurück suivant siguiente")
QUERYING = SEARCHING | stems("q query keyword page offset cursor sort draw")
"""The fields of a search, or of one page of a list."""
NARROWING = stems("term size limit order dir direction length start end")
"""Beside those, these are part of the query."""
SIGNING = stems(
    "login logout logoff signin signout session anmelden anmeldung abmelden connexion entrar accedi inloggen"
)
LEAVING_AS_IT_IS = (
    ONLY_READING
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
