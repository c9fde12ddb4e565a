# Model-written.
version: "3.1"
nlu:
  - intent: greet
    examples: |
      - hello
      - hi there
      - good morning
  - intent: book_room
    examples: |
      - I need a hotel room
      - book a room in [Oslo](city)
      - reserve a room for 2 people in [Porto](city)
      - I'd like to book a room for tomorrow
      - find me a room for under $90
      - book a room for 3 nights
  - intent: inform
    examples: |
      - [Porto](city)
      - in [Lima](city)
      - we are 3
  - intent: set_heating
    examples: |
      - set the heating to 20 degrees
      - make my room 70F
  - intent: faq/breakfast
    examples: |
      - when is breakfast
      - what time do you serve breakfast
      - is breakfast included
  - intent: faq/pets
    examples: |
      - can I bring my dog
      - are pets allowed
      - do you take cats
  - lookup: city
    examples: |
      - Oslo
      - Porto
      - Lima
      - Nairobi
