// Dealing and judging, step for step as in wq/domain/judging.py and words.py.

const NOT_ASCII = /[^\x00-\x7f]/;
const LETTERS = /^[a-z]+$/;
const APOSTROPHES = /[‘’‛ʼʹ′`´]/g;
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060\ufeff]/g;
const GAPS = /[\s\-\u2010-\u2015\u2212]+/g;
const OPENING = /^[ "'“„«]+/;
const CLOSING = /[ .,;:!?"'”»]+$/;
const LEADING_WORDS = /^(?:(?:to|a|an|the) [ "'“„«]*)+/;

function answerKey(text) {
  if (NOT_ASCII.test(text)) {
    text = text.replace(INVISIBLE, "").replace(APOSTROPHES, "'").normalize("NFKC");
  }
  const key = text.toLowerCase();
  if (LETTERS.test(key)) return key;
  return key
    .replace(APOSTROPHES, "'")
    .replace(GAPS, " ")
    .replace(OPENING, "")
    .replace(CLOSING, "")
    .replace(LEADING_WORDS, "");
}

export function entriesOf(dictionary) {
  return Object.entries(dictionary).map(([word, translations]) => ({
    word,
    expected: translations[0],
    keys: new Set(translations.map(answerKey)),
  }));
}

export function accepts(entry, answer) {
  return entry.keys.has(answer) || entry.keys.has(answerKey(answer));
}

export function deal(entries, count) {
  const dealt = new Set();
  while (dealt.size < count) dealt.add(entries[Math.floor(Math.random() * entries.length)]);
  return [...dealt];
}
