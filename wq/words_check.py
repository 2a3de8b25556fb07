"""`wq words check`: what the server would make of a list."""

import io
import sys
from pathlib import Path

from wq.services.wordlists.packing import sampled, understood
from wq.services.wordlists.reader import read_word_list
from wq.services.wordlists.rows import UnreadableList
from wq.text.layout import table


def check(path: Path, shows_all: bool) -> None:
    try:
        entries = read_word_list(path.read_bytes())
    except (OSError, UnreadableList) as error:
        raise SystemExit(f"wq: {path}: {error.strerror if isinstance(error, OSError) else error}") from error
    if isinstance(sys.stdout, io.TextIOWrapper):  # A terminal may lack a word's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    summary = understood(entries)
    shown = entries if shows_all else sampled(entries)
    columns = 4 if any(entry.level or entry.topic for entry in entries) else 2
    rows = [(each.word, " | ".join(each.translations) or "-", each.level or "", each.topic or "") for each in shown]
    print(*table(["Word", "Translations", "Level", "Topic"][:columns], [row[:columns] for row in rows]), sep="\n")
    if len(shown) < summary.words:
        print("(The first and the last. --all shows every word.)")
    print(
        f"Words: {summary.words}. Without a translation: {summary.bare}. Languages: {' to '.join(summary.languages)}."
    )
    if summary.topics:
        print(f"Topics: {', '.join(summary.topics)}")
