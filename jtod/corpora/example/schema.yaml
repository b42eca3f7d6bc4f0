# A synthetic corpus: an invented holiday park that rents out bikes and cabins.
# Its dialogues are from templates. park/schema.yaml has the same tables, and no dialogues.
format_version: 1
domains:
  bike:
    table: bikes.csv
    search: [kind, gears]
    at_least: [gears]
    book: [day]
    answer: [name, price, depot]
  cabin:
    table: cabins.csv
    search: [area, beds]
    at_least: [beds]
    book: [day]
    answer: [name, price, phone]
