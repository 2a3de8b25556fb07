import re
from collections import Counter
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from wq.catalogue import MESSAGES
from wq.domain.judging import answer_key
from wq.domain.words import Selection
from wq.tap import load_words

ROWS = [line.split(",") for line in (Path(__file__).parents[1] / "dictionary/it-en.csv").read_text().splitlines()[1:]]
WORDS = load_words("")
ENTRIES = {entry.word: entry for entry in WORDS.select(Selection())}

OFFENSIVE = re.compile(
    r"\b(fuck\w*|shit\w*|bitch|whore|slut|bastard|cunt|dick|cock|prick|piss\w*|arse|ass|tits?|nigg\w+|negro|faggot"
    r"|retard\w*|rape|sex\w*|porn\w*|cazz\w+|merda|puttana|stronz\w+|culo|figa|frocio|troia|sesso|stupro)\b"
)
FUNCTION_WORDS = (
    "il lo la gli le un una di da in con su per tra fra che chi cui ma se io tu lui lei noi voi questo quello"
)


class DictionaryTests(SynchronousTestCase):
    def offenders(self, is_faulty):
        return [word for word, entry in ENTRIES.items() if is_faulty(entry)]

    def test_every_level_and_topic_can_fill_many_duels(self):
        self.assertGreaterEqual(len(ENTRIES), 3000)
        levels = Counter(entry.level for entry in ENTRIES.values())
        self.assertEqual(set(levels), {"easy", "medium", "hard"})
        self.assertGreaterEqual(min(levels.values()), 800)
        topics = Counter(entry.topic for entry in ENTRIES.values())
        self.assertEqual(
            [topic for topic, size in topics.items() if size < 20 or f"term.{topic}" not in MESSAGES["it"]], []
        )

    def test_the_file_is_sorted_and_read_as_written(self):
        self.assertEqual(ROWS, sorted(ROWS))
        self.assertEqual(ROWS, [[each.word, each.level, each.topic, *each.translations] for each in ENTRIES.values()])

    def test_words_and_translations_are_plain(self):
        self.assertEqual(
            self.offenders(lambda entry: not re.fullmatch(r"[a-zàèéìòù]+([ '][a-zàèéìòù]+)*", entry.word)), []
        )
        plain = re.compile(r"[^\W\d_]+('?[ '-][^\W\d_]+)*'?").fullmatch
        self.assertEqual(
            self.offenders(lambda entry: not (entry.translations and all(map(plain, entry.translations)))), []
        )

    def test_no_translation_repeats_another_or_the_word(self):
        def repeats(entry):
            keys = [answer_key(text) for text in entry.translations]
            return len(set(keys)) < len(keys) or entry.word in keys

        self.assertEqual(self.offenders(repeats), [])

    def test_nothing_offensive_and_no_function_words(self):
        self.assertEqual(
            self.offenders(lambda entry: OFFENSIVE.search(" ".join([entry.word, *entry.translations]))), []
        )
        self.assertEqual(set(FUNCTION_WORDS.split()) & set(ENTRIES), set())

    def test_british_and_american_spellings_come_together(self):
        pairs = "colour:color centre:center grey:gray favourite:favorite organise:organize theatre:theater metre:meter"
        for british, american in (pair.split(":") for pair in pairs.split()):
            lopsided = self.offenders(
                lambda entry, one=british, other=american: entry.accepts(one) > entry.accepts(other)
            )
            self.assertEqual(lopsided, [])

    def test_obvious_senses_and_false_friends(self):
        best = {"bottiglia": "bottle", "quarantadue": "forty-two", "rete": "net", "piazza": "square", "libro": "book"}
        self.assertEqual({word: ENTRIES[word].translations[0] for word in best}, best)
        for word, answer in [
            ("azienda", "company"),
            ("tempo", "weather"),
            ("cellulare", "cell phone"),
            ("ciao", "bye"),
        ]:
            self.assertTrue(ENTRIES[word].accepts(answer), word)
        for word, answer in [
            ("libreria", "library"),
            ("attualmente", "actually"),
            ("parente", "parent"),
            ("caldo", "cold"),
        ]:
            self.assertFalse(ENTRIES[word].accepts(answer), word)

    def test_played_answers_are_judged_as_labelled(self):
        verdicts = Counter()
        for line in Path(__file__).with_name("played-answers.txt").read_text().splitlines()[1:]:
            word, *answers = line.split(",")
            verdicts.update((answer[0] != "*", ENTRIES[word].accepts(answer.lstrip("*"))) for answer in answers)
        self.assertGreater(verdicts[True, True], 0.97 * (verdicts[True, True] + verdicts[True, False]))
        self.assertLess(verdicts[False, True], 0.02 * (verdicts[False, True] + verdicts[False, False]))
