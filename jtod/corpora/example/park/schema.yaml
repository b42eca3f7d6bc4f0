# An invented holiday park that rents out bikes and cabins. Its dialogues are generated.
format_version: 1
domains:
  bike:
    table: ../bikes.csv
    search: [kind, gears, price]
    at_least: [gears]
    at_most: [price]
    book: [day]
    answer: [name, kind, gears, price, depot]
    words: {gears: [speed]}
    units: {price: a day}
  cabin:
    table: ../cabins.csv
    search: [area, beds, price]
    at_least: [beds]
    at_most: [price]
    book: [day]
    answer: [name, area, beds, price, phone]
    words: {beds: [people, sleeps]}
    units: {price: a night}
