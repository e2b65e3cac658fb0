import pytest

from pytest_stwab.reading.reader import CannotTell
from pytest_stwab.reading.words.language import is_foreign, require_english

FOREIGN = """
Soll ich den Kontakt Martin Hale löschen?
Martin Hale löschen?
Das Speichern hat nicht geklappt.
Fehlgeschlagen.
Ticket gesloten.
Guardado correctamente.
Opération réussie
Ja
Nein, bitte nicht.
Der Vorgesetzte ist Ann Lee.
Es gibt 42 offene Tickets.
Ich habe "The printer is out of paper and will not start" geschlossen.
Supprimer Martin Hale ?
Je n'ai pas pu enregistrer la fiche.
C'est fait.
Il y a 42 tickets ouverts.
¿Elimino a Martin Hale?
No se pudo guardar.
La respuesta es 42.
Zal ik Martin Hale verwijderen?
Opslaan is mislukt.
Het antwoord is 42.
Não foi possível salvar.
Non sono riuscito a salvare.
Nie udało się zapisać.
Det gick inte att spara.
Kayıt başarısız oldu.
Tallennus epäonnistui.
Saya tidak dapat menyimpan.
Tôi không thể lưu.
Martin Hale を削除してもよろしいですか？
保存失败。
Не удалось сохранить Martin Hale.
Удалить Martin Hale?
تعذر الحفظ
저장하지 못했습니다.
सहेजा नहीं जा सका
{"message": "Das hat leider nicht geklappt."}
"""
ENGLISH = """
42
Le Baratin
Café de Flore
Ludwig Mies van der Rohe
La Casa de Papel
Los Angeles, CA
Der Spiegel
L'Oréal
José Müller
crème brûlée
12 Rue de la Paix, 75002 Paris
5 μm
gpt-4o
2 mi
DE
Pain au chocolat
Sim card
No.
OK
Error 500
Done ✅
Delete Jürgen von der Heide?
Deleted 山田太郎.
The manager is 山田太郎.
Customer: Иван Петров
The site said "Die Datei konnte nicht gespeichert werden, weil sie zu groß ist".
I recommend Le Baratin, at 3 Rue Jouye-Rouve, for its boeuf à la mode.
The top song is *Y si te vas de mi vida*.
See https://example.de/das/ist/nicht/die/seite
Save failed: server error.
42 open tickets
chili con carne is the best
{"status": "ok", "de": 3}
"""


@pytest.mark.parametrize("text", FOREIGN.strip().splitlines())
def test_another_language_is_foreign(text):
    assert is_foreign(text)


@pytest.mark.parametrize("text", ["", *ENGLISH.strip().splitlines()])
def test_english_and_bare_values_are_not_foreign(text):
    assert not is_foreign(text)


def test_the_doubt_names_the_way_out():
    with pytest.raises(CannotTell, match="--stwab-reader model"):
        require_english("Das hat nicht geklappt.")
