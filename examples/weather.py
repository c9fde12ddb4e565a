"""Figure 5-1 of Keith Galli's thesis (MIT, 2019), and one parse of a city that it never lists."""

from intentrec import Entity, Intent, IntentRec

model = IntentRec()

weather = Intent("weather")
weather.add_utterances(
    ["how's the weather today", "what's the weather like outside?", "weather", "how is it outside"]
)

location = Entity("location")
location.add("Boston")
weather.add_utterance("what's the weather like in", location, "?")

model.add(weather)
model.train()

result = model.parse("what's the weather like in Oslo?")
print(result.intent, result.slots)
