import random

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from kollege.core.text.words import Words, split
from kollege.db.search import fts5, gin
from kollege.db.search.entries import skeleton_of
from kollege.services.search.phrases import parse_query
from kollege.services.search.snippets import SNIPPET_CHARACTERS, STRETCH_CHARACTERS, snippet

# As the model knows each word, and the ways in which people write it.
SPELLINGS = {
    "muller": ["Müller", "MULLER"],
    "mull": ["Müll"],
    "mullerin": ["Müllerin"],
    "strasse": ["Straße", "strasse"],
    "strassenbahnen": ["Straßenbahnen"],
    "strassenbau": ["STRASSENBAU"],
    "an": ["an"],
    "and": ["AND"],
    "12": ["12"],
    "120": ["120"],
    "北": ["北"],
}
ODD_TEXT = st.lists(
    st.sampled_from([*"\"'*-+:^(){}&|!<>\\%_ „“", "AND", "OR", "NOT", "NEAR(", "<->", ":*", "ab", "ß", "\u0301"])
    | st.characters(codec="utf-8", exclude_characters="\0"),
    max_size=12,
).map("".join)


def has_terms(words, phrase):
    filed = set(words.terms.split())
    return any(map(filed.issuperset, phrase.terms))


def spelled(rng, words, separators):
    return rng.choice(separators).join(rng.choice(SPELLINGS[word]) for word in words)


def random_condition(rng):
    """A part of a query, and what it asks of a list of words."""
    words = rng.choices(list(SPELLINGS), k=rng.choice([1, 1, 2]))
    form = rng.choice(["quoted", "bare", "starred"])
    if form == "starred":
        words[-1] = words[-1][: rng.randint(1, 12)]
        text, is_open = "-".join(words) + "*", True
    elif form == "bare":
        text, is_open = spelled(rng, words, "./"), words[-1].isalpha() and len(words[-1]) >= 3
    else:
        text, is_open = f'"{spelled(rng, words, " ,")}"', False

    def holds(have):
        if form == "bare" and words == ["muller"] and "mull" in have:
            return True  # As Bilder finds Bild.
        if form == "bare" and words == ["mullerin"] and "muller" in have:
            return True
        runs = [have[start : start + len(words)] for start in range(len(have) - len(words) + 1)]
        return any(
            run == words or (is_open and run[:-1] == words[:-1] and run[-1].startswith(words[-1])) for run in runs
        )

    return text, holds


def test_search_agrees_with_a_plain_model(world, monkeypatch):
    # Small enough that a few messages take every way through the index.
    monkeypatch.setattr(fts5, "PENDING_ENTRIES", 7)
    monkeypatch.setattr(gin, "WINDOWS", (12, 30))
    rng, anna, ben, gus = random.Random(3), world.anna, world.ben, world.gus
    readers = {
        anna.channel("open"): [anna, ben],
        anna.channel("client", gus): [anna, ben, gus],
        anna.channel("own", private=True): [anna],
    }
    now, model, hits = world.clock(), {}, 0
    for step in range(120):
        words = rng.choices(list(SPELLINGS), k=rng.randint(1, 6))
        body = spelled(rng, words, [" ", ", ", "\n", "_"])
        if model and rng.random() < 0.3:
            message = model[rng.choice(list(model))]
            if rng.random() < 0.5:
                message["author"].chat_edit_message(message_id=message["id"], body=body)
                message["words"] = words
            else:
                message["author"].chat_delete_message(message_id=model.pop(message["id"])["id"])
        else:
            channel, time = rng.choice(list(readers)), now + rng.randrange(40)
            world.clock.set(time)
            author = rng.choice(readers[channel])
            sent = author.say(channel, body)
            model[sent] = {"id": sent, "words": words, "author": author, "channel": channel, "order": (time, step)}

        reader = rng.choice([anna, ben, gus])
        parts = [random_condition(rng) for _ in range(rng.choice([1, 1, 2, 3]))]
        places = [channel for channel in readers if reader in readers[channel]]
        authors, filters = [anna, ben, gus], {"limit": rng.choice([4, 50])}
        if rng.random() < 0.3:
            places = [rng.choice(places)]
            filters["channel_id"] = places[0]
        if rng.random() < 0.3:
            authors, filters["user_id"] = [anna], "anna"
        expected = [
            message["id"]
            for message in sorted(model.values(), key=lambda message: message["order"], reverse=True)
            if message["channel"] in places and message["author"] in authors
            if all(holds(message["words"]) for _, holds in parts)
        ]
        query = " ".join(text for text, _ in parts)
        assert [hit["id"] for hit in reader.every("search", "results", query=query, **filters)] == expected, query
        hits += len(expected)
    assert hits > 200


SYLLABLES = "ge e in en er es s t te ing ies y mail plan haus häus mül muel ler maß mass ung rech n bau neu ue 1 20 é"


def made_up(rng, words):
    pieces = rng.choices(SYLLABLES.split(), k=words * 3)
    return "".join(piece + rng.choice(["", "", "", "", "-", " ", " ", "."]) for piece in pieces)


def query_from(rng, text):
    """Mostly a piece of the text, a little changed."""
    start = rng.choice([0, rng.randrange(len(text))])
    piece = text[start : start + rng.randint(3, 14)].replace(rng.choice("-- "), rng.choice(["", "-"]))
    return rng.choice(["{}", "{}", "{}", "{}en", "{}s", "{}*", '"{}"']).format(piece)


def has_as_released(text, query):
    """Each part's words in a row. The last may go on if it is starred, or bare, long enough and ends in no digit."""
    for part in [query] if query.startswith('"') else query.split():
        if words := split(part):
            may_go_on = not part.startswith('"') and len(words[-1]) >= 3 and not words[-1][-1].isdigit()
            if f" {' '.join(words)}{'' if may_go_on or part.endswith('*') else ' '}" not in Words.of(text).spaced:
                return False
    return True


def has(text, query):
    return all(any(phrase.places_in(Words.of(text).spaced)) for phrase in parse_query(query))


def test_no_hit_is_lost_quotes_gain_none_and_the_index_hides_none():
    rng, as_released, gained = random.Random(5), 0, 0
    for _ in range(1_500):
        text = made_up(rng, 3)
        words, query = Words.of(text), query_from(rng, text)
        was_found, is_found = has_as_released(text, query), has(text, query)
        assert is_found == was_found if query.startswith('"') else is_found >= was_found, (query, text)
        for phrase in parse_query(query) if is_found else ():
            assert has_terms(words, phrase), (query, text)
            assert phrase.skeleton in skeleton_of(words.spaced), (query, text)
        as_released, gained = as_released + was_found, gained + (is_found and not was_found)
    assert min(as_released, gained) > 100


def test_a_long_word_shares_no_term_with_its_syllables():
    """Or looking it up would read the entries of every text that has one of them."""
    (phrase,) = parse_query("Kaufvertrag")
    syllables = Words.of("Trag Verkauf Vertag Kauf")
    assert set(syllables.terms.split()).isdisjoint(term for terms in phrase.terms for term in terms)


def test_each_database_finds_what_the_patterns_do_and_all_that_it_found_as_released(world, monkeypatch):
    monkeypatch.setattr(fts5, "PENDING_ENTRIES", 25)
    monkeypatch.setattr(gin, "WINDOWS", (12, 30))
    rng, hits = random.Random(8), 0
    texts = {world.anna.say("#general", text): text for text in [made_up(rng, 5) for _ in range(60)]}
    for _ in range(100):
        if parse_query(query := query_from(rng, rng.choice(list(texts.values())))):
            found = [hit["id"] for hit in world.anna.every("search", "results", query=query, limit=rng.choice([5, 99]))]
            assert found == [message for message in reversed(texts) if has(texts[message], query)], query
            assert set(found) >= {message for message in texts if has_as_released(texts[message], query)}, query
            hits += len(found)
    assert hits > 100


def test_any_text_is_a_query_and_finds_itself(world):
    @hypothesis_settings(max_examples=50)
    @given(ODD_TEXT)
    def check(text):
        message = world.anna.say("#general", f"{text} .")
        results = world.anna.search(query=text, limit=1)["results"]
        assert [hit["id"] for hit in results] == ([message] if Words.of(text).spaced.strip() else [])

    check()


@hypothesis_settings(max_examples=500)
@given(ODD_TEXT)
def test_a_text_has_every_phrase_and_term_that_it_asks_for_as_a_query(text):
    words = Words.of(text)
    for phrase in parse_query(text):
        assert phrase.needle in words.spaced
        assert has_terms(words, phrase)


@pytest.mark.parametrize("filler", ["plain words ", "Größenmaße ", "Mu\u0308he ", "ﬃ½ ", "会議です。", "smuller "])
@given(before=st.integers(0, 400), after=st.integers(0, 400))
@hypothesis_settings(max_examples=20)
def test_a_snippet_is_the_original_text_around_the_match(filler, before, after):
    text = f"{filler * before}Müller-Straße {filler * after}"
    for query in ("muller", '"MULLER STRASSE"', "stra*"):
        shown = snippet(text, parse_query(query))
        inner = shown.strip("…")
        assert "Müller-Straße" in inner
        assert inner in text
        assert len(inner) <= SNIPPET_CHARACTERS
        assert shown.startswith("…") or text.startswith(inner)
        assert shown.endswith("…") or text.endswith(inner)


def test_a_snippet_takes_no_part_of_a_word_for_the_whole():
    for before in range(STRETCH_CHARACTERS - 10, STRETCH_CHARACTERS + SNIPPET_CHARACTERS + 10):
        text = f"{'.' * before} WEB-120 {'plain words ' * 50}WEB-12 is meant"
        assert "WEB-12 is meant" in snippet(text, parse_query("WEB-12"))
        assert "WEB-120" in snippet(text, parse_query("WEB-120"))


@pytest.mark.parametrize(("word", "typed"), [("Dvořák", "dvorak"), ("Yağmur", "Yağmur"), ("Proﬁl", "profil")])
def test_a_snippet_shows_the_longest_word_whatever_its_letters(word, typed):
    text = f"Plan {'plain words ' * STRETCH_CHARACTERS}{word}"
    assert word in snippet(text, parse_query(f"{typed} plan"))
