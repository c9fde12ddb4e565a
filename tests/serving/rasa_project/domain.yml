version: "3.1"
intents: [book_room, inform, greet, faq, set_heating]
entities: [city, number, time, amount-of-money, phone-number, duration, temperature]
slots:
  city: {type: text, influence_conversation: false, mappings: [{type: from_entity, entity: city}]}
  guests: {type: any, mappings: [{type: from_entity, entity: number}]}
  children: {type: any, mappings: [{type: from_entity, entity: number}]}
  arrival: {type: any, mappings: [{type: from_entity, entity: time}]}
  budget: {type: any, mappings: [{type: from_entity, entity: amount-of-money}]}
  phone: {type: any, mappings: [{type: from_entity, entity: phone-number}]}
forms:
  room_form:
    required_slots: [city, guests, children, arrival, budget, phone]
responses:
  utter_greet: [text: Hello.]
  utter_ask_city: [text: "Where?"]
  utter_ask_guests: [text: "How many?"]
  utter_ask_children: [text: "Any children?"]
  utter_ask_arrival: [text: "When?"]
  utter_ask_budget: [text: "How much?"]
  utter_ask_phone: [text: "Your number?"]
  utter_booked: [text: Booked.]
  utter_default: [text: "Pardon?"]
  utter_faq/breakfast: [text: Breakfast is from seven.]
  utter_faq/pets: [text: Dogs are welcome.]
