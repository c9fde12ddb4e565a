language: en_GB
pipeline:
- name: DIETClassifier
- name: DucklingEntityExtractor
  dimensions: [number, distance]
