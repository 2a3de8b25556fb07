"""Makes `twistd wq` a command."""

from twisted.application.service import ServiceMaker

word_quizzle = ServiceMaker("Word Quizzle", "wq.plugin", "A word-game server.", "wq")
