---
type: intent
name: fly
slots:
  - {name: origin, entity: city}
  - {name: seats, entity: snips/number}
utterances:
  - from [origin](Bern) to [destination:city](Christiania)
  - to [destination] on [when:snips/datetime]
  - play [song](Blue Moon)
  - [origin]
---
type: entity
name: city
automatically_extensible: no
matching_strictness: 0.8
values:
  - Porto
  - [Oslo, Christiania]
