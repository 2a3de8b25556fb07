"""Challenges and invitations that wait for an answer. They have keys of their own, which no text field uses."""

from attrs import define

from wq.domain.commands import Accept, Cancel, Decline
from wq.domain.events import Challenged, ChallengeEnded, DuelStarted
from wq.domain.replies import ChallengeMade, Reply
from wq.domain.table import Command
from wq.domain.typechallenge.messages import InRoom, Typing, TypingInvited
from wq.text.voice import Voice

INVITATION_SECONDS = 30


@define
class Offer:
    """`key` and `details` word it. An invitation's `id` is minus its room. The player's own challenge has no `yes`."""

    id: int
    key: str
    details: dict[str, str]
    expires: float
    yes: Command[Reply] | None
    no: Command[Reply] | None


class Offers:
    def __init__(self) -> None:
        self._open: list[Offer] = []

    def current(self, now: float) -> Offer | None:
        """The oldest that wants an answer, or else the oldest."""
        self._open = [offer for offer in self._open if now < offer.expires]
        return min(self._open, key=lambda offer: offer.yes is None, default=None)

    def dismiss(self, offer: Offer) -> None:
        self._open.remove(offer)

    def saw(self, message: object, voice: Voice, now: float) -> bool:
        match message:
            case Challenged(challenge, nick, seconds):
                chosen = ", ".join(voice.choice(message))
                details = {"nick": nick, "choice": f" ({chosen})" if chosen else ""}
                self._open.append(Offer(challenge, "challenged", details, now + seconds, Accept(nick), Decline(nick)))
            case ChallengeMade(accepted=True):
                pass
            case ChallengeMade(challenge, nick, seconds):
                self._open.append(Offer(challenge, "waiting_for", {"nick": nick}, now + seconds, None, Cancel(nick)))
            case TypingInvited(room, nick, mode):
                details = {"nick": nick, "mode": voice.term(mode)}
                self._open = [offer for offer in self._open if offer.id != -room]
                self._open.append(Offer(-room, "invited", details, now + INVITATION_SECONDS, Typing(room=room), None))
            case ChallengeEnded():
                self._open = [offer for offer in self._open if offer.id != message.challenge]
                return False
            case InRoom():
                self._open = [offer for offer in self._open if offer.id != -message.room]
                return False
            case DuelStarted():
                self._open.clear()
                return False
            case _:
                return False
        return True
