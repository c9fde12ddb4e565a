"""Model-written values and phrases that stand in for those that an author did not write."""

from importlib import resources
from typing import NamedTuple

from intentrec.text import spoken


class Family(NamedTuple):
    names: str  # words that an entity of this family tends to be named with
    values: str
    free: bool = False  # almost any words can be such a value
    proper: bool = False  # they are names, which have no plural


FAMILIES = {
    "place": Family(
        "city town location place country state region destination origin station airport area",
        """
        Madrid | Chicago | Nairobi | San Diego | Kyoto | Buenos Aires | Canada | Ohio | Cape Town |
        Vienna | South Korea | Leeds | Salt Lake City | Mumbai | Tromsø | New Orleans | Portugal |
        Winnipeg | Ho Chi Minh City | Gdansk | El Paso | Perth | Santa Cruz de Tenerife | Ouagadougou |
        North Dakota | Zurich | St. Petersburg | Lima | Abu Dhabi | Fort Wayne | Thessaloniki | Kenya |
        Port Elizabeth | Aix-en-Provence | Dublin | Kalamazoo | Sri Lanka | Hamburg | Palm Springs |
        Chiang Mai | Bergamo | Vermont | Stoke on Trent | Cusco | Cedar Falls | Tbilisi | Las Palmas |
        Manila
        """,
        proper=True,
    ),
    "person": Family(
        "name person contact recipient payee artist author singer actor friend user customer doctor caller",
        """
        Maria | James Carter | Priya | Tom | Wei Zhang | Olga Petrova | Ahmed | Sarah O'Neill | Lucas |
        Kwame Mensah | Emily | Jean-Luc Moreau | Hiroshi Tanaka | Dave | Anna Maria Rossi | Fatima Khan |
        Miguel | Robert J. Hale | Ingrid | Chloe | Peter van Dijk | Noah Williams | Siobhan | Raj Patel |
        Grace Kim | Oluwaseun | Ben | Carmen Diaz | Dr. Novak | Yusuf | Lindqvist | Katie Brown | Dmitri |
        Alice | Marcus Lee | Nguyen | Tariq Aziz | Helen | Billy Ray Dalton | Zoe
        """,
        free=True,
        proper=True,
    ),
    "title": Family(
        "title song track album movie film book show playlist podcast game query topic subject label",
        """
        Silver Rain | The Last Harbour | Midnight in the Garden | Echoes | A Song for the Road |
        Wild Hearts | Sunday Mix | Don't Look Down | Paper Planets | The King of Nowhere | Summer 99 |
        Letters from Home | Afterglow | Run With Me | Tales of the Deep Sea | Neon Nights 2 |
        Quiet Mornings | All We Ever Had | Café del Sol | The Long Way Back | Firefly | Dancing on Glass |
        Project X-7 | Love and Other Storms | Grandma's Favourites | Iron Valley | You Are My Weather |
        Lo-Fi Study Beats | The Clockmaker | Road Trip Classics | Into the Blue | Gravity
        """,
        free=True,
        proper=True,
    ),
    "text": Family(
        "task message text note reminder todo content body description reason comment action event issue",
        """
        call the dentist | buy milk | pick up the kids | water the plants | I am running late |
        pay the rent | stretch | take out the bins | send the report to Dana | dinner is ready |
        renew my passport | feed the cat | team meeting | see you at the station | check the oven |
        book a haircut | the printer is broken | take my pills | go running | return the library books |
        happy birthday | email the landlord about the leak | clean the garage |
        put the laundry away | we will be there in ten minutes | the code is on your desk | I miss you |
        turn the heating down | let me know when you land | ask Sam if he wants to come along | yoga
        """,
        free=True,
    ),
    "food": Family(
        "food topping ingredient dish meal drink fruit vegetable flavor flavour grocery snack recipe cuisine",
        """
        bacon | spinach | goat cheese | pineapple | red peppers | anchovies | chicken | garlic |
        sweet corn | tuna | jalapeños | sun-dried tomatoes | rice | eggs | smoked salmon | basil | apples |
        sausage | black beans | mozzarella | broccoli | orange juice | pasta | shrimp | artichokes |
        peanut butter | coffee | tofu | salami | avocado | chicken curry | bread
        """,
    ),
    "thing": Family(
        "item product thing object device appliance article goods",
        """
        batteries | laptop | paper towels | headphones | umbrella | running shoes | lamp |
        washing machine | toothpaste | phone charger | backpack | printer | desk chair | kettle |
        light bulbs | jacket | garden hose | camera | shampoo | ceiling fan | notebook | television |
        dog food | blender | USB cable | socks | air conditioner | bicycle
        """,
    ),
    "business": Family(
        "company brand store shop restaurant airline hotel bank merchant vendor service app team",
        """
        Northwind | The Golden Spoon | Acme Corp | Luigi's | Blue Sky Air | Harbor Grill | Zentrix |
        Red Lantern | Contoso | Miller & Sons | Casa Verde | First Union | The Old Mill Tavern |
        Brightline | Sakura House | Metro Market
        """,
    ),
    "address": Family(
        "address street",
        """
        12 Mill Lane | 450 Oak Street | 7 Rue Lepic | 2280 West 5th Avenue | 31 Station Road, Leeds |
        Elm Drive 9 | 88 Harbor Blvd, Apt 4 | Flat 2, 16 Church Street | Main Street | 1 Park Place, Denver
        """,
        free=True,
    ),
    "room": Family(
        "room zone",
        """
        kitchen | living room | garage | bedroom | hallway | office | basement | dining room | garden |
        attic | guest room | porch
        """,
    ),
    "colour": Family(
        "color colour",
        """
        red | dark blue | green | yellow | purple | black | light grey | pink | teal | white | beige |
        navy | warm white | crimson
        """,
    ),
    "language": Family(
        "language nationality",
        """
        Spanish | French | Japanese | German | Swahili | Italian | Korean | Arabic | Dutch | Hindi |
        Brazilian Portuguese | Thai
        """,
    ),
    "genre": Family(
        "genre style",
        """
        jazz | hip hop | classical | rock | comedy | science fiction | folk | techno | horror |
        heavy metal | reggae | romance
        """,
    ),
    "number": Family(
        "number count amount quantity people guests size age id code",
        """
        2 | four | 17 | six | 250 | 3 | twelve | 48 | nine | 1200 | seven | 5 | twenty | 86 | eight | 10
        """,
    ),
    "time": Family(
        "time date day when",
        """
        tomorrow | next Tuesday | 6 pm | June 4th | tonight | this weekend | 10:30 | Friday | next month |
        the 9th of May | noon | Saturday morning | seven am | two weeks from now | August 21, 2031 |
        today
        """,
    ),
}


def split(text: str) -> tuple[str, ...]:
    return tuple(item.strip() for item in text.split("|"))


# The words that announce a value that no example shows, by a word of its slot's name or description.
CUES_BY_NAME = {
    "from": ("from", "origin", "source", "sender", "departure"),
    "to": ("to", "destination", "target", "recipient", "payee"),
}
# By the family of its stand-ins.
CUES_BY_FAMILY = {
    "place": ("in", "for", "to", "at"),
    "address": ("to", "at"),
    "room": ("in", "for"),
    "business": ("at", "from", "with"),
    "person": ("to", "for", "with"),
    "text": ("that", "saying", "to", "about"),
    "title": ("called", "for", "about"),
    "language": ("in", "into", "to"),
}
OTHER_CUES = ("for", "to", "with")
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
ANSWERS = split("it's {} | make it {} | no, {} | actually {} | maybe {} | how about {} | {} please")
CLOSERS = split("please | , please | , thanks | for me | ? | . | !")
JOINTS = " and ", " and ", ", "
REFUSALS = split("but no | without | and no | , no | but not | , hold the | instead of")


def background() -> list[str]:
    """Messages on many topics, which stand for everything that a bot is not about."""
    return resources.files(__package__).joinpath("background.txt").read_text("utf-8").splitlines()


def values(family: str) -> tuple[str, ...]:
    return split(FAMILIES[family].values)


def named(*names: str) -> str | None:
    """The family that the first telling name points to. In `song_name`, `name` says less than `song`."""
    for name in names:
        for word in sorted(spoken(name).split(), key=lambda word: word != "name")[::-1]:
            for family, known in FAMILIES.items():
                if {word, word.removesuffix("s")} & set(known.names.split()):
                    return family
    return None
