// The duel, with the same messages and fields as Word Quizzle's. It has no accounts and saves nothing.
// It sends plain messages and has no synchronised state, which would hold progress back until the next patch.

import { Room } from "@colyseus/core";

import { accepts, deal } from "./words.js";

const LONGEST_KEPT_ANSWER = 80;

export function duelRoom(entries, rules, messagesPerSecond) {
  return class Duel extends Room {
    maxClients = 2;
    maxMessagesPerSecond = messagesPerSecond;
    dealt = [];
    ends = 0;

    onCreate() {
      this.onMessage("answer", (client, message) => this.answer(client, message));
    }

    onJoin(client, { nick }) {
      client.userData = { nick, opponent: null, answers: [], marks: [], points: 0 };
      if (this.clients.length === 2) this.start();
    }

    start() {
      const { words, seconds } = rules;
      this.dealt = deal(entries, words);
      this.ends = Date.now() + seconds * 1000;
      this.clock.setTimeout(() => this.end(), seconds * 1000);
      this.clients.forEach((client, position) => {
        const opponent = (client.userData.opponent = this.clients[1 - position]);
        const word = this.dealt[0].word;
        client.send("duel_started", { opponent: opponent.userData.nick, words, seconds, word, index: 1, score: 0 });
      });
    }

    answer(client, message) {
      const seat = client.userData;
      const entry = this.dealt[seat.marks.length];
      const left = this.ends - Date.now();
      if (typeof message?.text !== "string") return client.send("error", { code: "bad_request" });
      if (!entry || left <= 0) return client.send("error", { code: "not_playing" });

      const correct = accepts(entry, message.text);
      seat.answers.push(message.text.slice(0, LONGEST_KEPT_ANSWER));
      const answered = seat.marks.push(correct);
      seat.points += correct ? rules.points_right : -rules.points_wrong;
      const next = this.dealt[answered];
      client.send("verdict", {
        correct,
        expected: entry.expected,
        score: seat.points,
        word: next ? next.word : null,
        index: next ? answered + 1 : null,
        words: rules.words,
        seconds: Math.floor(left / 1000),
      });
      seat.opponent.send("progress", { nick: seat.nick, answered, score: seat.points });
      if (!next && seat.opponent.userData.marks.length === answered) this.end();
    }

    end() {
      const seats = this.clients.map((client) => client.userData);
      const winner = seats.find((seat) => seat.points > seat.opponent.userData.points)?.nick ?? null;
      const players = seats.map((seat) => tally(seat, winner));
      for (const client of this.clients) {
        client.send("duel_ended", { winner, players, review: review(this.dealt, client.userData) });
      }
      this.disconnect();
    }
  };

  function tally({ nick, marks, points }, winner) {
    const right = marks.filter(Boolean).length;
    const bonus = nick === winner ? rules.points_bonus : 0;
    return { nick, right, wrong: marks.length - right, unanswered: rules.words - marks.length, points, bonus };
  }
}

function review(dealt, seat) {
  return dealt.map(({ word, expected }, position) => ({
    word,
    expected,
    answer: seat.answers[position] ?? null,
    correct: seat.marks[position] ?? null,
    opponent_correct: seat.opponent.userData.marks[position] ?? null,
  }));
}
