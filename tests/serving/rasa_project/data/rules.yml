version: "3.1"
rules:
  - rule: greet
    steps: [intent: greet, action: utter_greet]
  - rule: answer a question
    steps: [intent: faq, action: utter_faq]
  - rule: ask again
    steps: [intent: nlu_fallback, action: utter_default]
  - rule: start the form
    steps: [intent: book_room, action: room_form, active_loop: room_form]
  - rule: end the form
    condition: [active_loop: room_form]
    steps:
      - action: room_form
      - active_loop: null
      - slot_was_set: [requested_slot: null]
      - action: utter_booked
