intents:
- book_flight: {use_entities: true}
- faq
- pressed_button
slots:
  departure:
    mappings:
    - {type: from_entity, entity: city, role: from}
  remark:
    mappings:
    - type: from_text
forms:
  flight_form:
    required_slots: [departure, remark]
