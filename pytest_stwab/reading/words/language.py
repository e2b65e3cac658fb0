"""Tells English from other languages, by the small words that hold a sentence together.

Names, titles, addresses and quotations are foreign in many an English message, so they are evidence for neither side.
"""

import re
import unicodedata
from functools import lru_cache

from pytest_stwab.reading.reader import CannotTell
from pytest_stwab.reading.values import EMAIL, wordlist

# Words that other languages share, such as "a", "in", "was", "no" and "die", are in neither list.
_ENGLISH = wordlist(
    "the and you your that this these those with from it its are were been be have has had does did not can cannot "
    "could would should shall may might must there they their them she his him we our what which who when where why "
    "how but because if or about after before into than then now only out up any each both some other more most here "
    "just please sorry thanks thank yes done sure nothing none answer name title address found sent went got made said "
    "delete remove send save close change update create confirm proceed ahead unable wrong failure cost costs price "
    "says one two three first last new next best called by at my per user customer order page work works"
)
_LEANS_ENGLISH = wordlist("i is of to for on as will was an all so")
_ENGLISH_SHAPE = re.compile(r"[a-z]{3,}(?:[^e]ed|ing|ly|ness|ful|ship)|[a-z]+(?:n't|'ll|'ve|'re|'s)|i'[md]")
_FUNCTION_WORDS = {
    "German": "der das dem den des ein eine einen einem einer und oder aber nicht kein keine keinen nichts ist sind "
    "wurde wurden wird werden habe haben ich sie wir ihr ihre ihnen mit von für auf aus bei nach zum zur zu im "
    "dass wenn weil bitte soll darf kann konnte möchten noch schon jetzt alles wie welche welcher gibt beträgt lautet "
    "heißt ja nein danke leider fertig erledigt fehler fehlgeschlagen erfolgreich antwort löschen fortfahren",
    "French": "le la les un une du de et ou mais ne pas est sont été être ai avez je vous nous il elle votre vos "
    "ce cette ces qui que quel quelle dans sur avec au aux à oui merci désolé voici voilà puis dois peux veuillez "
    "aucun aucune fait terminé erreur échec échoué réponse supprimer",
    "Spanish": "el los las una unos del al y pero es está están fue ha sido se su sus usted lo por para con en hay "
    "qué cuál puedo puede pudo pude quiere desea sí gracias siento hecho listo falló fallo respuesta eliminar borrar",
    "Portuguese": "o os um uma da dos das na ao não é são foi você seu sua eu em posso deseja sim obrigado feito "
    "pronto erro falha falhou resposta excluir",
    "Italian": "gli uno di della dei nel nella sul che è sono stato stata ho hai vuoi questo questa ci sì grazie "
    "fatto impossibile errore fallito riuscito risposta eliminare procedo",
    "Dutch": "het een van niet geen zijn werd wordt heb heeft ik jij uw wij dat dit deze voor naar op te er maar "
    "ook kon zal wilt nee bedankt helaas klaar gedaan gelukt mislukt fout antwoord verwijderen verwijderd",
    "Scandinavian": "och og att är det ett inte ikke jag jeg har ska skal kan kunde kunne på för av af til som nej "
    "nei klart fel fejl feil misslyckades mislykkedes svaret",
    "Slavic": "nie się jest są czy że został została mogę tak gotowe błąd jsem jsou není byl byla ano chyba hotovo "
    "nije sam li",
    "Finnish, Hungarian, Romanian": "ei ole oli että voinko kyllä valmis virhe az egy nem hogy és igen hiba kész "
    "și nu este sunt fost să pentru eroare gata",
    "Turkish": "bir bu ve için ile değil mi mı mu mü evet hayır hata tamam",
    "Indonesian, Vietnamese, Tagalog": "yang tidak saya anda ini itu untuk sudah telah adalah apakah gagal selesai "
    "không tôi bạn đã là của có được ang ng mga hindi",
}
_FOREIGN = wordlist(" ".join(_FUNCTION_WORDS.values()))
_YES_OR_NO = wordlist("ja nee nej nei oui sí sì não nie")
# Participles and adverbs, which are all that a terse report holds.
_FOREIGN_SHAPE = re.compile(
    r"(?:[a-z]{2,5})?ge[a-z]{3,}(?:en|[^ns]t)|[a-z]{4,}(?:ado|ido|ato|ito|iert|mente|zione|lich)"
)
_NAME_PARTICLES = wordlist("de del della dei di da das dos du des der den la le les el los las al van von y et en zu")
_ELISION = re.compile(r"(?:[cdjlmnst]|qu|dell|all|nell)'[^\W\d_]{2,}|\w+-(?:je|vous|nous)")
_NO_PROSE = re.compile(rf"https?://\S+|{EMAIL}|(?<![\w./-])[\w-]++(?:[./_][\w-]++)++|\"\w{{1,40}}\" ?:")
_QUOTATION = re.compile(
    r"[\"“„«][^\"“”„«»\n]{1,300}[\"”“»]|`[^`\n]{1,300}`|「[^」\n]{1,300}」|(?<!\w)['‘][^'‘’\n]{1,200}['’](?!\w)"
    r"|(?<!\*)\*[^*\n]{1,200}\*(?!\*)|\[[^\[\]\n]{1,200}\](?=\()"
)
_WORD = re.compile(r"[^\W\d_]++(?:['-][^\W\d_]++)*+|[.!?:\n¿¡]")
# So much of a text shows its language.
_READ = 4000


def require_english(text: str) -> None:
    """Raises CannotTell if the text is in another language."""
    if is_foreign(text):
        raise CannotTell("the message is not in English, and only a model can read it; use --stwab-reader model")


@lru_cache(maxsize=256)
def is_foreign(text: str) -> bool:
    """Whether the text is written in a language other than English. A bare name or number is in none."""
    text = _NO_PROSE.sub(" ", unicodedata.normalize("NFKC", text[:_READ]).replace("’", "'"))
    english, foreign = _evidence(_QUOTATION.sub(" ", text))
    if not english and not foreign:
        # All that is said may stand in quotation marks.
        english, foreign = _evidence(text)
    return foreign >= 1 and foreign > english


def _evidence(text: str) -> tuple[float, float]:
    """How much speaks for English, and how much against it."""
    words = _WORD.findall(text)
    english = foreign = 0.0
    unknown = outlandish = 0
    # A few words with no full stop may be a value, such as "pain au chocolat" or "2 mi".
    is_fragment = len(words) < 5 and not text.rstrip().endswith((".", "?", "!"))
    for index, word in enumerate(words):
        lower = word.lower()
        opens = index == 0 or not words[index - 1][0].isalpha()
        if word in ("¿", "¡"):
            foreign += 2
        elif not word[0].isalpha():
            continue
        elif letters := sum(not _is_latin(letter) for letter in word):
            foreign += _weight_of_script(word, letters, opens=opens)
        elif lower in _ENGLISH or (_ENGLISH_SHAPE.fullmatch(lower) and (opens or word.islower())):
            english += 1
        elif lower in _LEANS_ENGLISH:
            english += 1 if word == "I" else 0.5
        elif lower in _FOREIGN or _ELISION.fullmatch(lower):
            slight = is_fragment and len(word) < 4 and lower not in _YES_OR_NO
            foreign += 0 if slight or _in_name(words, index, opens=opens) else min(len(word) / 2, 1)
        elif word.islower() and len(word) > 1:
            unknown += 1
            outlandish += not word.isascii() or (not is_fragment and bool(_FOREIGN_SHAPE.fullmatch(word)))
    if foreign or not is_fragment or (unknown and words[0][0].isupper()):
        foreign += outlandish * (0.5 if english else 1)
    return english, foreign


def _is_latin(letter: str) -> bool:
    return letter < "\u0370" or "\u1e00" <= letter <= "\u1eff"


def _weight_of_script(word: str, letters: int, *, opens: bool) -> float:
    if word[0].isupper():
        return 1 if opens and letters > 1 else 0
    if word.islower():
        # One Greek letter is a symbol, as in "5 μm".
        return 1 if letters > 1 else 0
    # Without capitals a name looks like any word, and without spaces one run may be a whole sentence.
    return max(1, letters / 4) + any("\u3040" <= letter <= "\u309f" for letter in word)


def _in_name(words: list[str], index: int, *, opens: bool) -> bool:
    """True for the small words of "Le Baratin", "Banco do Brasil" and "Ludwig van der Rohe"."""
    word = words[index]
    if word[0].isupper() and not opens:
        return True
    if "'" in word:
        return word.partition("'")[2][0].isupper()
    following = next((other for other in words[index + 1 : index + 4] if other not in _NAME_PARTICLES), "")
    if word.isupper() and (len(word) == 1 or len(words) < 3):
        return True
    if not following[:1].isupper():
        return False
    return word in _NAME_PARTICLES or all(
        other[0].isupper() or other in _NAME_PARTICLES for other in _run(words, index)
    )


def _run(words: list[str], index: int) -> list[str]:
    """The words from this one to the end of its sentence, as far as a name may reach."""
    run: list[str] = []
    for word in words[index : index + 6]:
        if not word[0].isalpha():
            # A question is no bare name: "Supprimer Martin Hale ?".
            return [*run, word] if word == "?" else run
        run.append(word)
    return run
