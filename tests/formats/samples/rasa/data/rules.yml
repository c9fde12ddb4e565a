rules:
- rule: start the form
  steps:
  - intent: book_flight
  - action: flight_form
