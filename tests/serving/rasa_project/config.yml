recipe: default.v1
assistant_id: hotel
language: en
pipeline:
  - name: WhitespaceTokenizer
  - name: DucklingEntityExtractor
    dimensions: [amount-of-money, duration, email, number, phone-number, temperature, time]
policies:
  - name: RulePolicy
