"""Model-written English that people put round a request, and that holds no value."""

from intentrec.training.stand_ins import split

OPENERS = split(
    """
    🙂 | 👋 | ok!! | two things: | urgent - | yo | damn, | 3 questions. |
    please | hi, | hey | hello, | could you | can you please | ok so | um | I'd like to | I want to |
    I need you to | good morning, | quick question, | sorry to bother you, | yes | actually |
    would you mind if I ask, | great, now | help me | I was wondering, | let's | alright | just |
    excuse me, | my wife says | one more thing: | tell me | I was just looking to | it would be great to |
    we would love to
    """
)
CLOSERS = split(
    """
    please | , please | , thanks | thank you | for me | ? | . | ! | if you can | , ok? | for us | pls |
    , cheers
    """
)
# These could be part of a title or a message, so they follow only other kinds of value.
ASIDES = split(
    """
    right away | as soon as possible | again | for my family | with my friends | if that is possible |
    like last time | because I am in a hurry | to be safe | at some point | for work | and let me know |
    would be great | quickly | instead | for my mother | in general | as usual | to see what happens |
    from scratch | on the cheap | sounds good | by the way | and that is all | when you get a chance |
    this time | in a hurry | with some help | for the kids | looks like
    """
)
TIMES = split(
    """
    today | tomorrow | tonight | right now | this weekend | next week | on Friday | in the morning |
    later | this afternoon | at the moment | in March | at 6 | for tomorrow | in the evening | soon |
    in an hour
    """
)
ADJECTIVES = split(
    """
    new | good | cheap | quick | lovely | proper | simple | decent | nice | great | different | regular |
    special | fresh
    """
)
# What can follow a preposition without being a value.
DECOYS = split(
    """
    relax | eat | start | book something | sort this out | try | move | plan ahead | make a change | pay |
    him | my friend | the usual | general | everyone | a bit | my sister | that one | somewhere nice |
    something else | the rest | see my family | go | be honest | a while | the same | our team |
    whatever you have | get away | my boss | visit a friend | the office party | total | a moment |
    the way | real | lots of people | leave | a good price | the future | my area
    """
)
NON_ANSWERS = split(
    """
    I don't know | never mind | yes please | no thanks | hello there | what do you mean | tell me a joke |
    that is wrong | thank you very much | wait a second | good question | goodbye | not sure yet |
    let me think | you are useless | talk to a human | the dog ate my homework | nice to meet you |
    it does not matter | sounds good | start again | how does this work | great | whatever you like |
    I changed my mind | hang on | this is taking too long | lol | my computer keeps crashing |
    we had a lovely day | give me a minute | cancel that | awesome | go away
    """
)
ANSWER_OPENERS = split(
    """
    it's | make it | no, | actually | I said | maybe | how about | let's say | yes, | I think
    """
)
REFUSALS = split("but no | without | and no | , no | but not | , hold the | instead of")
PREPOSITIONS = split(
    """
    about | after | around | at | before | between | by | called | for | from | in | into | named | near |
    of | on | onto | over | since | till | to | under | until | via | with | without
    """
)
