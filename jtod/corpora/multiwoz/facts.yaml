# MultiWOZ's ontology, and the corrections that MTTOD (Yohan Lee, 2021) takes over from DAMD
# (Yichi Zhang, 2019), both under Apache-2.0. Every scalar in this file is read as text.

# Domains and state slots, in the order that the model writes them.
domains:
  taxi:
    slots: [leave, destination, departure, arrive]
    answer: [car, phone]
    refers: {departure: from, destination: to}
  police:
    answer: [name, address, postcode, phone]
  hospital:
    slots: [department]
    answer: [address, postcode, phone]
  hotel:
    slots: [type, parking, pricerange, internet, stay, day, people, area, stars, name]
    book: [stay, day, people]
    answer: [name, type, area, pricerange, stars, parking, internet, address, postcode, phone]
    synonyms: {free: yes}
  attraction:
    slots: [area, type, name]
    answer: [name, type, area, price, address, postcode, phone]
  train:
    key: id
    slots: [destination, day, arrive, departure, people, leave]
    book: [people]
    at_least: [leave]
    at_most: [arrive]
    rolls_over: {arrive: leave}
    buckets: [5, 10]
    answer: [id, leave, arrive, time, price]
  restaurant:
    slots: [food, pricerange, area, name, time, day, people]
    book: [time, day, people]
    answer: [name, food, area, pricerange, address, postcode, phone]

searchable: [attraction, hotel, restaurant, train]
span_slots: [leave, arrive, destination, departure, type, name, food]
target_slots: [name, area, pricerange, type, departure, destination, department, day,  # PivotBot's
               food]
intents: [inform, request, recommend, select, nooffer, offerbook, offerbooked, nobook,
          greet, reqmore, welcome, bye]

# From here on, a key is the right form, and its list holds what the corpus has in its place.

slot_names:
  arrive: [arriveby]
  car: [car type]
  id: [trainid]
  leave: [leaveat]
  price: [entrance fee]
  time: [duration]

act_slot_names:
  address: [addr]
  departure: [depart]
  destination: [dest]
  postcode: [post]
  price: [fee, ticket]
  reference: [ref]

dont_care:
  do n't care: [dont care, don't care, do nt care, doesn't care]

values:
  attraction:
    area:
      centre: [ce, cent, center, town centre]
      west: [we]
      "": [ely, in town, museum, norwich, same area as hotel]
    name:
      trinity college: [trinity]
      "": [t]
    type:
      architecture: [architectural, art]
      church: [churches]
      college: [coll]
      concert hall: [concert, concerthall]
      entertainment: [fun]
      multiple sports: [galleria, mutiple sports, mutliple sports, sports]
      museum: [m, mus, musuem]
      nightclub: [night club]
      swimming pool: [pool, swimmingpool]
      "": [gastropub, la raza, ol, science]
  hotel:
    area:
      centre: [cen, center, centre of town, near city center]
      east: [east area, east side]
      north: [in the north, north part of town]
      west: [we]
    day: &days
      monday: [monda]
      tuesday: [t]
    internet:
      no: [does not]
      yes: [free, free internet, y]
      "": [4]
    name:
      acorn guest house: [acron]
      arbury lodge guest house: [arbury lodge guesthouse]
      ashley hotel: [ashley]
      la margherit: [la]
      university arms hotel: [uni, university arms]
      "": [no]
    parking:
      no: [n]
      yes: [free parking, y]
    pricerange:
      cheap: [inexpensive]
      do n't care: [any]
      moderate: [moderately]
      "": [2, 4]
    stars:
      2: [two]
      3: [three]
      4: [4 star, 4 stars, 4-star, four star, four stars]
    type:
      guest house: [guesthouse]
  restaurant:
    area:
      centre: [cb30aq, center, center of town, centre of cambridge, city center, city centre,
               scentre, town center]
      north: [n]
      south: [the south]
      west: [west part of town]
    day: *days
    food:
      barbeque: [barbecue]
    pricerange:
      cheap: [ch, inexpensive]
      moderate: [mo, mode, moderately]
      "": [not]
    time:
      "09:00": ["9", "9:00"]
      "09:15": ["9:15"]
      "09:30": ["9:30"]
      "09:45": ["9:45"]
      "13:00": ["1:00"]
      "13:30": ["1330"]
      "14:00": ["2:00"]
      "14:30": ["1430"]
      "15:00": ["3:00"]
      "18:30": ["1830"]
  train:
    day:
      do n't care: [doesnt care]

# Looked up after the text rules, which have already put a 0 before one-digit hours.
time_values:
  taxi:
    arrive:
      "15:30": ["1530"]
      "": [15 minutes]
    leave:
      "07:00": ["0700"]
      "21:04": ["21:4"]
  train:
    arrive:
      "01:00": ["1"]
      do n't care: [does not care, doesnt care]
      "": ["not 15:45"]
    leave:
      "10:30": ["1030"]
      "12:00": ["12"]
      "17:00": ["1700"]
      "17:45": ["after 17:45"]
      do n't care: [does not care, doesnt care]
      "": [afternoon, early evening, friday, sunday, tuesday]

# Any other value of these slots is erased.
closed_slots:
  hotel:
    type: [hotel, guest house]
  restaurant:
    area: [centre, north, east, south, west]

# The value dictionary is made from the tables, less these columns, plus these values.
dictionary:
  unused_columns:
    attraction: [id, phone, postcode, price, pricerange, openhours]
    hospital: [id]
    hotel: [id, phone, postcode, price, internet, parking, stars, takesbookings, n]
    police: [id]
    restaurant: [id, phone, postcode, introduction, signature, type]
    train: [id, price]
  unused_values: [cambridge]
  extra_values:
    address: [hills rd, hills road, parkside]
    name: [cambridge belfry]
