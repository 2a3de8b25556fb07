from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st
from twisted.trial.unittest import SynchronousTestCase
from websockets.frames import Frame, Opcode

from wq.protocols.web.frames import FrameReader, lone_text, text_frame

payloads = st.binary(max_size=8) | st.binary(min_size=124, max_size=128)


class Frames(SynchronousTestCase):
    def test_a_text_frame_is_what_the_library_would_write(self):
        for size in (0, 1, 125, 126, 127, 65535, 65536):
            self.assertTrue(text_frame(b"x" * size) == Frame(Opcode.TEXT, b"x" * size).serialize(mask=False), size)

    @given(payloads, st.sampled_from([Opcode.TEXT, Opcode.BINARY, Opcode.CONT]), st.booleans(), st.booleans())
    def test_only_one_whole_masked_text_frame_skips_the_reader(self, payload, opcode, fin, mask):
        data = Frame(opcode, payload, fin).serialize(mask=mask)
        is_plain = opcode is Opcode.TEXT and fin and mask and 0 < len(payload) < 126
        self.assertEqual(lone_text(data), payload if is_plain else None)
        self.assertEqual((lone_text(data[:-1]), lone_text(data + data)), (None, None))

    @given(st.lists(st.lists(payloads, min_size=1, max_size=3), max_size=3), st.data())
    def test_messages_and_their_ends_are_found_however_they_are_cut(self, messages, data):
        stream, ends = b"", {0}
        for pieces in messages:
            for place, piece in enumerate(pieces, 1):
                opcode = Opcode.TEXT if place == 1 else Opcode.CONT
                stream += Frame(opcode, piece, fin=place == len(pieces)).serialize(mask=True)
            ends.add(len(stream))
        cuts = data.draw(st.sets(st.integers(0, len(stream)) | st.sampled_from(sorted(ends))))
        reader, found = FrameReader(), []
        for start, end in pairwise(sorted({0, *cuts, len(stream)})):
            found += [message.data for message in reader.read(stream[start:end])[0] if message]
            self.assertEqual(reader.is_between_messages, end in ends)
        self.assertEqual(found, [b"".join(pieces) for pieces in messages])
