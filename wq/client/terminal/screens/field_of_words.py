"""The words on a typist's screen, and the keys typed so far."""

from attrs import define

from wq.domain.typechallenge.messages import Type, TypingWord
from wq.domain.typechallenge.words import typed_key


@define
class MovingWord:
    text: str
    key: str
    shown: float
    seconds: float
    is_sent: bool


class FieldOfWords:
    """A key that fits no word is counted as an error and not kept, so there is never anything to correct."""

    def __init__(self) -> None:
        self.words: dict[int, MovingWord] = {}
        self.typed = ""
        self.slipped = self.has_begun = False
        self._errors = 0

    def add(self, event: TypingWord, now: float) -> None:
        self.has_begun = True
        self.words[event.word_id] = MovingWord(
            event.word, typed_key(event.word), now, event.ms / 1000, bool(event.from_)
        )

    def remove(self, word_id: int) -> None:
        self.words.pop(word_id, None)
        if not self._begun(self.typed):
            self.typed = ""

    def highlighted(self, word: MovingWord) -> int:
        """How many of its characters are typed."""
        key = typed_key(self.typed)
        return len(self.typed) if word.key.startswith(key) else 0

    def whole(self) -> list[int]:
        """The words that are typed to their end."""
        return [word_id for word_id, word in self.words.items() if word.key == typed_key(self.typed)]

    def key(self, key: str, now: float) -> Type | None:
        """The command to send, if the key finished a word."""
        self.slipped = False
        if key in ("backspace", "ctrl-u", "ctrl-w"):
            self.typed = self.typed[:-1] if key == "backspace" else ""
        elif len(key) == 1 and (self.typed or key != " ") and self._begun(self.typed + key):
            self.typed += key
        elif key not in ("enter", " "):
            self.slipped = len(key) == 1
            self._errors += self.slipped
        return self._finished(now, insists=key in ("enter", " "))

    def _begun(self, text: str) -> list[int]:
        key = typed_key(text + "x")[:-1]  # Keeps a closing space, which a phrase may need.
        return [word_id for word_id, word in self.words.items() if word.key.startswith(key)]

    def _finished(self, now: float, insists: bool) -> Type | None:
        """A word that begins a longer one waits for a space or Enter."""
        whole = self.whole()
        if not whole or not (insists or whole == self._begun(self.typed)):
            return None
        command = Type(self.typed, now * 1000, self._errors)
        del self.words[whole[0]]
        self.typed, self._errors = "", 0
        return command
