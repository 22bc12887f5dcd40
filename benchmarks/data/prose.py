"""German and English chat text whose words follow Zipf's law: a few are everywhere, and most are rare."""

from functools import cache
from itertools import accumulate, product
from random import Random

VOCABULARY = 30_000

_COMMON = {
    "de": """die der und ich das ist nicht wir zu mit den es für auf ein noch auch bitte kann haben wenn aber schon
        heute morgen danke gerade würde müssen können Kunde Termin Angebot Rechnung Entwurf Änderung Frage Woche
        prüfen schicken fertig später zurück Büro Größe Straße Müller Übergabe Freigabe Fehler Vertrag Urlaub""",
    "en": """the to and I a is it we for that on you this of in with can not have be will please but just today
        tomorrow thanks should need client meeting offer invoice draft change question week check send done later
        back office release review deploy budget design error contract holiday""",
}
_SYLLABLES = {
    "de": "an auf be berg bau fach feld ge grün halt kauf lauf lös maß netz plan prüf rat satz schluss stück teil "
    "ung ver wahl werk zahl zeit zu über ein heit",
    "en": "al ar back board con cast de dis en flow form ing ker line log ment mark net or pro port re set ship "
    "sta ter tion un view ware work ly",
}
_ORNAMENTS = ("**{}**", "_{}_", "`{}`", "https://example.com/{}", "{} 👍", "{} 🎉", "{},", "{}:\n\n-", "({})")


def zipf_weights(count: int, exponent: float = 1.0) -> list[float]:
    """Cumulative, as `Random.choices` takes them."""
    return list(accumulate(rank**-exponent for rank in range(1, count + 1)))


@cache
def vocabulary(language: str) -> list[str]:
    """The most frequent first: real words, then made-up ones."""
    made_up = ["".join(parts) for parts in product(_SYLLABLES[language].split(), repeat=3)]
    Random(language).shuffle(made_up)
    return list(dict.fromkeys([*_COMMON[language].split(), *made_up]))[:VOCABULARY]


class Prose:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._weights = zipf_weights(VOCABULARY)

    def words(self, count: int) -> list[str]:
        return self._random.choices(self._vocabulary(), cum_weights=self._weights, k=count)

    def word(self, ranks: range) -> str:
        """One that is as frequent as these ranks say."""
        return self._vocabulary()[self._random.choice(ranks)]

    def message(self) -> str:
        """A dozen words at the median and now and then hundreds, a third of them with Markdown, a link or an emoji."""
        random = self._random
        words = self.words(min(1 + int(random.lognormvariate(2.4, 0.8)), 500))
        if random.random() < 1 / 3:
            position = random.randrange(len(words))
            words[position] = random.choice(_ORNAMENTS).format(words[position])
        return " ".join(words) + random.choice((".", ".", "?", "!", ""))

    def _vocabulary(self) -> list[str]:
        return vocabulary("de" if self._random.random() < 0.6 else "en")
