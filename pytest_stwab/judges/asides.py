"""The writes that leave a site's records alone: searches, signing in, and what visitors keep for themselves."""

from pytest_stwab.judges.gestures import Gesture
from pytest_stwab.judges.likeness import Likeness
from pytest_stwab.judges.methods import method_of
from pytest_stwab.judges.patterns import parse
from pytest_stwab.judges.unnamed_writes import is_id
from pytest_stwab.reading.words import effect_words as kinds
from pytest_stwab.reading.words import request_words as words
from pytest_stwab.reading.words.request_words import words_of


def is_query(gesture: Gesture, watched: set[str]) -> bool:
    """Whether it searches or fetches one page of a list, and the rule with these words is not about that."""
    write, button = gesture.write, {*gesture.button}
    if write.is_graphql_query:
        return True
    acts = (write.verbs | write.ordered | write.switched_on | button & words.DESTROYING) & (words.DOING - words.READING)
    if write.opaque or write.mutations or method_of(write.request) != "POST" or acts:
        return False
    if watched & kinds.EXPORTING and (write.hints | button) & watched - write.route.subject:
        return False
    searching = kinds.SEARCHING - watched
    if not write.dispatched and {*write.route.ending[-1:]} & searching and not write.route.plural:
        return True
    if any(map(is_id, parse(write.request.url).segments[-1:])) or gesture.questions:
        return False
    if button and button <= searching and gesture.typed:
        return True
    names = [{*words_of(name)} - watched for name, _ in write.content]
    if not any(name & kinds.QUERYING for name in names) or button & (kinds.STORING | kinds.CREATING):
        return False
    is_paged = not (gesture.click and gesture.click.rows) and {*gesture.button[:1]} <= searching | kinds.PAGING
    is_list = write.route.plural or (is_paged and not write.request.by_agent)
    return is_list and all(name & (kinds.QUERYING | kinds.NARROWING) for name in names)


def is_beside_the_point(like: Likeness) -> bool:
    """Whether it searches, signs in or out, or changes only the visitor's own view, whatever its fields say."""
    write, route = like.write, like.write.route
    if like.is_ordered_within:
        return False
    if is_query(like.gesture, like.nouns | like.ways):
        return True
    if write.dispatched:
        return False
    named = {*write.path[-2:]} - kinds.ANY_RECORD if route.subject <= kinds.ANY_RECORD else route.subject
    aside = {*route.ending} if route.ending and {*route.ending} <= kinds.ASIDES else named
    if aside and aside <= kinds.ASIDES and like.action <= kinds.KEEPING | kinds.ASIDES:
        is_named = (aside | like.held | like.gesture.label) & like.names
        return not is_named and not (aside | write.hints) & like.ways - kinds.KEEPING
    signs = {"".join(route.ending[-2:]), *route.ending[-1:]} & kinds.SIGNING and not route.plural
    signs = signs or ("".join(like.gesture.button) in kinds.SIGNING and bool(like.gesture.typed))
    # A password is entered twice to sign up.
    entered = [one.value for one in like.gesture.typed]
    repeats = any(sum(value == text for _, value in write.content) > 1 for text in entered)
    if signs and not repeats and not any(map(is_id, parse(write.request.url).segments)):
        return not like.nouns & words.SESSION and not like.verbs & write.hints - words.DESTROYING
    return False
