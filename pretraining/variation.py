"""New messages from written ones: typed badly, padded, put in a frame, or with other values."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from intentrec.text import spoken
from pretraining.corpus import Bot, Meaning, Message, Span, chatter

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    key: "".join(other[max(0, at - 1) : at + 2] for other in _KEYBOARD[max(0, row - 1) : row + 2])
    for row, keys in enumerate(_KEYBOARD)
    for at, key in enumerate(keys)
}
_WORD = re.compile(r"[^\W\d_]{3,}")
_SIGNS = re.compile(r"[.,!?'’，。？！]")
_ENDINGS = ("", "", ".", "?", "!", "!!", "...", " ?", " :)", " 🙏")
_JOINTS = (". ", ". ", ", ", ", ", " ", " - ", "! ")
_FREE_TEXT_WORDS, _QUESTION_WORDS = 3.5, 12
# The first messages of a meaning say it outright.
_PLAIN, _SHORT = 7, 70


class Variation:
    def __init__(self, bots: Sequence[Bot], draw: random.Random) -> None:
        self._draw = draw
        self._openers, self._closers, self._stories = map(chatter, ("openers", "closers", "stories"))
        self._frames: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for line in chatter("frames"):
            kind, _, frame = line.partition("> ")
            self._frames["ask" if "{question}" in frame else "do"].append((kind, frame))
        self._reports: dict[str, list[str]] = defaultdict(list)
        self._values: dict[str, list[str]] = defaultdict(list)
        self._commands: list[str] = []
        self._by_word: dict[tuple[str, str], list[tuple[Bot, str]]] = defaultdict(list)
        bots = [bot for bot in bots if bot.source != "values"]  # they hold fragments, which ask for nothing
        names = [m.name for bot in bots for m in bot.meanings if m.act == "do" and bot.language == "en"]
        self._verbs = {name.split()[0] for name in names if name}
        asked = (x.text for bot in bots for m in bot.meanings if m.act == "ask" for x in m.messages)
        firsts = Counter(text.split()[0].lower() for text in asked)
        self._question_words = {word for word, _ in firsts.most_common(_QUESTION_WORDS)} - {"i", "my", "the"}
        for bot in bots:
            for meaning in bot.meanings:
                self._reports[bot.language] += [text for kind, text in meaning.near if kind == "report"]
                for text, _ in meaning.messages[:_PLAIN] if meaning.act != "social" else ():
                    for word in sorted(set(_WORD.findall(text.lower()))) if len(text) < _SHORT else ():
                        self._by_word[bot.language, word].append((bot, text))
                if bot.source == "bots":
                    self._commands += [message.text for message in meaning.messages[:2]]
                for text, spans in meaning.messages if bot.source == "slots" else ():
                    for span in spans:
                        self._values[span.slot].append(text[span.start : span.end])

    def typed(self, text: str) -> str:
        """The text as another person would type it."""
        draw = self._draw
        if draw.random() < 0.2:
            for _ in range(draw.choice((1, 1, 1, 2, 2, 3))):
                text = self._slip(text)
        if draw.random() < 0.25:
            text = (_SIGNS.sub("", text) or text).lower()
        elif draw.random() < 0.15:
            text = (text.rstrip(".!?") or text) + draw.choice(_ENDINGS)
        elif draw.random() < 0.1:
            text = text.capitalize()
        return text

    def padded(self, text: str, language: str) -> str:
        """The text, at times amid manners and a story."""
        draw = self._draw
        stories = self._stories if language == "en" and draw.random() < 0.8 else self._reports[language]
        if stories and draw.random() < 0.08:
            parts = [text, *draw.choices(stories, k=draw.choice((1, 1, 2)))]
            text = self.joined(draw.sample(parts, len(parts)))
        if language == "en" and draw.random() < 0.2:
            opener, closer = draw.choice(self._openers), draw.choice(self._closers)
            text = self.joined(draw.choice(([opener, text], [text, closer], [opener, text, closer])))
        return text

    def named(self, bot: Bot, meaning: Meaning) -> str:
        """Its name as a programmer might have it: verb last, after an area, or with words run together."""
        draw, words = self._draw, spoken(meaning.name).split()
        if bot.source != "public" and bot.language == "en":
            if meaning.act == "do" and draw.random() < 0.25:
                words = words[1:] + words[:1]
            if draw.random() < 0.15:
                words = [draw.choice(spoken(bot.title).split()), *words]
            if draw.random() < 0.08:
                words = [*words[:-2], "".join(words[-2:])]
        return " ".join(words)

    def joined(self, parts: Sequence[str]) -> str:
        heads = (
            part + (" " if not part[-1].isalnum() else self._draw.choice(_JOINTS)) for part in parts[:-1]
        )
        return "".join(heads) + parts[-1]

    def framed(self, meaning: Meaning) -> tuple[str, str] | None:
        """One of its commands or questions inside a frame, and the kind of message that this makes."""
        text = self._draw.choice(meaning.messages).text
        words = text.lower().split()
        if len(words) > 10 or re.search(r"[,.?!] ", text):
            return None
        if words[0] in self._verbs and len(words) > 1 and meaning.act in ("do", "ask", None):
            frames = self._frames["do"]
        elif meaning.act == "ask" or (meaning.act is None and words[0] in self._question_words):
            frames = self._frames["ask"]
        else:
            return None
        if not frames:
            return None
        kind, frame = self._draw.choice(frames)
        # Asking how to be shown something, or whether that is possible, is asking for it.
        if kind == "about" and meaning.act != "do":
            return None
        bare = re.sub(r"(?i),? please$", "", text.rstrip(".!?"))
        return kind, frame.replace("{question}", bare).replace("{command}", bare)

    def look_alike(self, bot: Bot, meaning: Meaning) -> str | None:
        """Another bot's message with one of this meaning's words, most often its verb."""
        draw = self._draw
        words = _WORD.findall(draw.choice(meaning.messages[:_PLAIN]).text.lower())
        verbs = [word for word in words if word in self._verbs]
        words = verbs[:1] if verbs and draw.random() < 0.6 else words
        found = [self._by_word[bot.language, word] for word in words if self._by_word[bot.language, word]]
        if not found:
            return None
        other, text = draw.choice(draw.choices(found, [min(len(f), 100 / len(f) ** 0.5) for f in found])[0])
        return None if other is bot else text

    def mashed(self) -> str:
        """What a hand or a cat leaves on a keyboard."""
        draw = self._draw
        row, size = draw.choice(_KEYBOARD), draw.randint(4, 10)
        keys = draw.sample(draw.choice([row, "".join(_KEYBOARD)]), draw.choice((1, 2, 3, 6)))
        run = row[draw.randrange(3) :]
        return draw.choice(["".join(draw.choices(keys, k=size)), "".join(keys * size)[:size], run[:size]])

    def refilled(self, message: Message) -> Message:
        """The message with other values. Free text may become another bot's request."""
        text, spans, done = "", [], 0
        for start, end, slot, refused in message.spans:
            value, others = message.text[start:end], self._values[slot]
            if others and self._draw.random() < 0.5:
                free = sum(len(other.split()) for other in others[:20]) > _FREE_TEXT_WORDS * len(others[:20])
                value = self._draw.choice(self._commands if free and self._draw.random() < 0.6 else others)
            text += message.text[done:start]
            spans.append(Span(len(text), len(text) + len(value), slot, refused))
            text, done = text + value, end
        return Message(text + message.text[done:], tuple(spans))

    def _slip(self, text: str) -> str:
        draw = self._draw
        if not (words := [word for word in _WORD.finditer(text) if word[0] < "\u3000"]):
            return text
        (word,) = draw.choices(words, [len(word[0]) for word in words])
        at = draw.randrange(word.start() + 1, word.end())
        letter, other = text[at], draw.choice(_NEIGHBOURS.get(text[at], text[at]))
        if at + 1 < word.end() and draw.random() < 0.35:
            return text[:at] + text[at + 1] + letter + text[at + 2 :]
        return (
            text[:at] + draw.choice(("", "", "", other, other, letter * 2, letter + other)) + text[at + 1 :]
        )
