"""The closed classes of English words, and what each says of the word next to it."""

from intentrec.lang.wording import word_set

DETERMINERS = word_set(
    "a an the my your his her its our their this that these those some any each every another"
)
SUBJECTS = word_set("i you u we they he she i'd i'll we'd we'll you'd you'll i've we've")
OBJECTS = word_set("me us him them it myself yourself something anything everything all")
MODALS = word_set(
    "can could will would shall should may might must do does did please pls kindly let's wanna gonna"
)
BE = word_set("am is are was were be been being i'm im it's that's you're we're they're isn't aren't wasn't")
HAVE = word_set("have has had having i've we've haven't hasn't")
PARTICLES = word_set("on off up down in out over back away")
PREPOSITIONS = word_set(
    "of for from with without about at by into as than through between after before per near"
)
ASKING = word_set(
    "what what's whats when when's where where's which who who's whose why how how's if whether"
)
NEGATIONS = word_set("not no never cannot dont cant wont didnt doesnt isnt")
ADVERBS = word_set("just really also very so too quite still already ever only even always")
JOINTS = word_set("and or but then because hey hi hello ok okay yes yeah thanks")
FUNCTION_WORDS = frozenset().union(
    *(DETERMINERS, SUBJECTS, OBJECTS, MODALS, BE, HAVE, PARTICLES, PREPOSITIONS, ASKING),
    *(NEGATIONS, ADVERBS, JOINTS),
    word_set("to there here now much many more most less other else let done doing going well while mine"),
    word_set(
        "one two three four five six seven eight nine ten hundred thousand first second third last next"
    ),
)
WISHES = word_set("want wants need needs like love wish")
# "That" and "this" also stand alone, so a noun need not follow.
NOUN_OPENERS = DETERMINERS - word_set("that this")
INFINITIVE, NEGATED_ENDING = "to", "n't"
BEFORE_VERB = MODALS | {INFINITIVE}
BEFORE_NOUN = PREPOSITIONS | word_set("in on")
# Between a word and the one that tells its class.
INTERPOSED = ADVERBS | {"not"}
# At the start of a sentence, these open a question.
AUXILIARIES = word_set("is are am was were do does did has have")
# All that may stand before the main verb of a request.
BEFORE_REQUEST = SUBJECTS | BEFORE_VERB | BE | HAVE | WISHES
# Function words, but for their use as a main verb: "I like it", "do the dance".
VERB_AFTER_SUBJECT, VERB_BEFORE_OBJECT = word_set("like"), word_set("do")
COURTESIES = word_set("please")
# What may follow a particle that ends its verb phrase: "turn the lights off in here".
AFTER_PARTICLE = PREPOSITIONS | COURTESIES | {"in"}

ARTICLE, ARTICLE_BEFORE_VOWEL = "a", "an"
VOWEL_SOUND = r"(?!uni(?![mn])|u[rst][aeiou]|ubi|eu|ewe|one\b|once)[aeiou]|hour|hon[eo]|heir"
