"""`wq words check`: what the server would make of a list."""

from pathlib import Path

from wq.services.wordlists.packing import understood
from wq.services.wordlists.reader import read_word_list
from wq.services.wordlists.rows import UnreadableList
from wq.text.layout import table


def check(path: Path, shows_all: bool) -> None:
    try:
        entries = read_word_list(path.read_bytes())
    except (OSError, UnreadableList) as error:
        raise SystemExit(f"wq: {path}: {error.strerror if isinstance(error, OSError) else error}") from error
    summary = understood(entries)
    shown = [(entry.word, entry.translations) for entry in entries] if shows_all else summary.sample
    print(*table(["Word", "Translations"], [(word, ", ".join(texts) or "-") for word, texts in shown]), sep="\n")
    if len(shown) < summary.words:
        print("(The first and the last. --all shows every word.)")
    print(f"Words: {summary.words}. Without a translation: {summary.bare}.")
    if summary.topics:
        print(f"Topics: {', '.join(summary.topics)}")
