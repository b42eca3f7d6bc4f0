# The synthetic example with chat turns, and invented documents about the park.
format_version: 1
domains:
  bike:
    table: ../bikes.csv
    search: [kind, gears]
    at_least: [gears]
    book: [day]
    answer: [name, price, depot]
  cabin:
    table: ../cabins.csv
    search: [area, beds]
    at_least: [beds]
    book: [day]
    answer: [name, price, phone]
