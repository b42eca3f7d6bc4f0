domains:
  course:
    table: courses.csv
    search: [cuisine, price]
    at_most: [price]
    book: [people]
    answer: [name, price, room, weekday]
