"""The words that programmers put into addresses and payloads."""

import re

from pytest_stwab.reading.values import wordlist
from pytest_stwab.reading.words.sentences import stem
from pytest_stwab.reading.words.verbs import ACTIONS, LOOKING


def words_of(text: str) -> list[str]:
    """The stems in a name, however it is cased or joined: `bulkDelete` and `bulk_deleted` give the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:200])
    return [stem(word) for word in re.findall(r"[^\W\d_]+", spaced.lower())]


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, wordlist(text)))


DESTROYING = stems(
    "delete del remove rm destroy erase purge trash discard wipe unlink löschen loeschen entfernen supprimer eliminar "
    "borrar elimina excluir verwijderen удалить 削除 删除 삭제"
)
ORDERS_TO_DELETE = frozenset(wordlist("delete del remove destroy erase purge trash"))
"""Not stems: `deleted` names a list to look at."""
DELETING = stems("delete destroy erase purge trash")
PUTTING_AWAY = stems("archive hide retire deactivate bin drop clear forget")
"""A site may mean a delete by these."""
UNDOING = stems("restore recover undelete")
TAKING_BACK = UNDOING | stems("undo cancel")
READING = frozenset(map(stem, LOOKING)) | stems(
    "get fetch load query filter sort preview suggest autocomplete validate count subscribe unsubscribe select focus"
)
SAVING = stems("save autosave update edit change modify set patch put write store submit commit apply draft")
DOING = (
    frozenset(map(stem, ACTIONS))
    | DESTROYING
    | UNDOING
    | READING
    | SAVING
    | stems(
        "new comment reply star unstar like follow unfollow watch pin unpin vote bookmark favorite favourite tag label "
        "approve reject login logout book order subscribe dismiss"
    )
)
"""Words that say what a request does."""
DISPATCHING = stems(
    "api rest v rpc jsonrpc xmlrpc trpc graphql gql ajax action command cmd call exec execute run do dispatch handler "
    "bulk batch sync mutate mutation op index default app main php asp aspx jsp cgi json ws socket io livewire "
    "flush outbox invoke"
)
"""Words of an address that serves many purposes."""
OPERATION_FIELDS = stems(
    "action op operation method cmd command type event intent do task verb kind fn function name target msg destination"
)
HEARTBEAT = stems("ping pong heartbeat beat hb keepalive alive")
TELEMETRY = HEARTBEAT | stems(
    "presence ack analytics telemetry metrics collect beacon rum vitals pageview envelope matomo piwik"
)
MAYBE_TELEMETRY = stems("track tracking event log stats capture trace poll")
"""These also name things that people change, such as a calendar's events."""
TELEMETRY_FIELDS = stems("event click pageview view level ts timestamp")
SESSION = stems("session auth oauth token jwt login csrf")
RENEWING = stems("refresh renew extend touch")
SIGNING_OUT = stems("logout logoff signout expire idle timeout")
FLAG_PARTS = stems("is was at on flag soft mark as to move")
"""They stand beside the verb in a flag or on its button: `is_deleted`, `deleted_at`, "Move to trash"."""
WRAPPERS = stems("data attributes input json params patch changes fields variables payload args set update value body")
"""Names of objects that only hold a record's own fields."""
CONFIRMING = stems("confirm sure yes")
AGREEING = CONFIRMING | stems("ok okay continue proceed")
