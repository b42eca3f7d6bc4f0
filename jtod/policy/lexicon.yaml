# The English that a bot knows without training. Entries are separated by commas.

# What a column is about, by the words of its name. The first concept that fits counts, and
# where two columns share a word, the earlier concept wins.
#   names    words of a column's name          words  what people call it
#   asks     how they ask for it               best   1 if more is better, -1 if less is
#   high, low   adjectives, which a column needs amounts for
concepts:
  deposit: {names: "deposit, bond", words: "deposit, up front, upfront, down payment", best: -1}
  pay:
    names: salary, wage, pay, income, stipend
    words: salary, wage, pay, paid, paying, money, earn, compensation
    asks: how much
    high: lucrative
  price:
    names: price, pricerange, cost, fee, fare, rent, charge, tuition, rrp, msrp, premium, tariff,
      gbp, usd, eur, pcm, asking, nightly, dayrate
    words: price, cost, fee, fare, rent, charge, budget, spend, pay, afford, rate, money,
      price range, price tag, asking price, pricing
    asks: how much, damage, going for, go for, set me back, set us back
    high: expensive, pricey, pricy, dear, costly, premium, luxurious, luxury, fancy, high end,
      upmarket, posh, steep, top of the range
    low: cheap, affordable, inexpensive, budget, bargain, low cost, economical, budget friendly,
      good value, best value, best deal, reasonably priced
    best: -1
  rating:
    names: rating, stars, score, review, rated, points, imdb
    words: rating, star, score, review, rated, reviewed, star rating, feedback
    asks: how good, any good
    high: good, popular, top, great, decent
    low: bad
  year:
    names: year, built, vintage, released, published, registered, founded, yr
    words: year, age, built, made, registered, released, published, vintage, come out, came out,
      plate, reg, model year
    asks: when, how old
    high: new, recent, modern, late, young
    low: old, early, classic
  age:
    names: age, aged
    words: age, aged, years old, year old, months old, year, yr
    asks: how old
    high: old, senior, mature, elderly
    low: young, new, recent, puppy, pup, kitten
    best: -1
  capacity:
    names: capacity, sleeps, guests, people, persons, occupancy, berths, beds, seats, seating,
      passengers, players, serves, servings, pax, occupants, attendees, group
    words: people, person, guest, sleep, capacity, fit, hold, accommodate, of us, adults, seater,
      passenger, party, group, family of, room for
    asks: how many, how big
    high: big, large, roomy, spacious
    low: small, compact, cosy, cozy
  size:
    names: size, sqm, sqft, m2, floorspace, footage, dimensions
    words: size, space, square metres, square meters, square feet, sq ft, sq m, floor area, sized
    asks: how big, how large
    high: big, large, roomy, spacious, huge
    low: small, compact, tiny, little
  bedrooms:
    names: bedrooms, bedroom, rooms
    words: bedroom, bed, room, br, bedroomed
    asks: how big
    high: big, large, roomy, spacious
    low: small, compact
  bathrooms: {names: "bathrooms, bathroom, baths", words: "bathroom, bath, toilet, shower room"}
  mileage:
    names: mileage, odometer, miles, kilometres, kilometers
    words: mileage, mile, km, kilometre, kilometer, on the clock, odometer, driven
    asks: how far
    best: -1
  distance:
    names: distance, dist, walk, proximity, commute
    words: distance, away, walk, mile, km, walking distance
    asks: how far, how close, how long
    high: far, distant, remote, long
    low: close, near, nearby, central, short
    best: -1
  duration:
    names: duration, length, minutes, mins, hours, runtime, weeks, days, nights, months, playtime
    words: duration, length, last, take, hour, minute, runtime, running time, travel time,
      journey time, long
    asks: how long
    high: long, slow, lengthy
    low: short, quick, fast, brief
    best: -1
  weight:
    names: weight, mass, kg, grams, lbs
    words: weight, weigh, kilo, kg, gram
    asks: how heavy
    high: heavy, big, large
    low: light, lightweight, portable, small
    best: -1
  height:
    names: height, altitude, elevation, ascent, climb
    words: height, elevation, climb, climbing, ascent, grow
    asks: how tall, how high
    high: tall, high, steep, hilly, big
    low: short, low, flat, small
  width: {names: "width, wide", words: width, asks: how wide, high: "wide, broad", low: "narrow, slim"}
  depth: {names: depth, words: depth, asks: how deep, high: deep, low: shallow}
  speed: {names: "speed, mph, kph, ghz, mbps", words: "speed, top speed", asks: how fast, high: "fast, quick", low: slow}
  power:
    names: power, horsepower, hp, bhp, kw, watts, wattage, engine, cc
    words: power, horsepower, hp, bhp, engine, engine size, litre
    high: powerful, strong, fast
    low: weak
  economy: {names: "mpg, economy, efficiency", words: "mpg, fuel economy, economy, consumption, miles per gallon", high: "economical, efficient, frugal, fuel efficient", low: thirsty}
  battery: {names: "battery, range", words: "battery, battery life, range, charge, last", high: "long lasting"}
  memory: {names: "ram, memory", words: "ram, memory"}
  storage: {names: "storage, ssd, disk, drive", words: "storage, ssd, disk, hard drive, space"}
  screen: {names: "screen, display, inches", words: "screen, display, inch, screen size", high: "big, large", low: "small, compact"}
  pages: {names: pages, words: "page, length", asks: how long, high: "long, thick", low: "short, thin"}
  strength: {names: "abv, alcohol, strength", words: "abv, alcohol, strength, percent", asks: how strong, high: strong, low: "weak, light"}
  calories: {names: "calories, kcal", words: "calorie, kcal, cal", low: "light, healthy", best: -1}
  spice: {names: "spice, spicy, heat, spiciness", words: "spice, heat, chilli", high: "spicy, hot", low: mild}
  difficulty:
    names: difficulty, level, grade, skill, ability
    words: difficulty, level, experience, skill, ability
    high: hard, difficult, tough, challenging, advanced
    low: easy, simple, gentle, basic
  energy: {names: "energy, activity, exercise", words: "energy, exercise", high: "energetic, active, lively, playful", low: "calm, quiet, lazy, relaxed"}
  noise: {names: "noise, db, loudness", words: noise, high: "loud, noisy", low: "quiet, silent", best: -1}
  experience: {names: experience, words: "experience, year", asks: how long, high: "experienced, senior", low: junior}
  stock:
    names: stock, available, availability, quantity, qty, spaces, places, left, remaining, spots, copies
    words: stock, in stock, available, availability, left, space, place, spot, sold out
  floor: {names: "floor, storey", words: "floor, storey, story", high: high, low: low}
  start:
    names: leave, leaves, departs, start, starts, begins, opens, opening, kickoff
    words: leave, leaving, depart, departure, departure time, start, begin, open, set off, time
    asks: when, what time
    high: late
    low: early, soon, first, next
  end:
    names: arrive, arrives, arrival, end, ends, finish, closes, closing, until
    words: arrive, arrival, arrival time, get in, get there, end, finish, close, shut, open until
    high: late
    low: early
  time:
    names: time, showtime, slot
    words: time, start, begin
    asks: when, what time
    high: late
    low: early, soon, next
  day:
    names: day, weekday, date, when, schedule, month, season, deadline
    words: day, date, run, start, move in, available
    asks: when
    high: late, new, recent
    low: early, soon, next, old
  origin: {names: "from, origin, departure", words: "from, origin, leave from, starting point"}
  destination: {names: "to, destination", words: "to, destination, go to, going to"}
  postcode: {names: "postcode, zip, zipcode", words: "postcode, post code, postal code, zip, zip code"}
  email: {names: "email, mail", words: "email, e mail, email address, contact, contact details"}
  website: {names: "website, url, link, web", words: "website, web site, link, url, site, web address"}
  phone:
    names: phone, telephone, tel, mobile, contact
    words: phone, phone number, telephone, telephone number, number, contact, contact number,
      contact details, call, ring, reach, get in touch
  address: {names: "address, street", words: "address, street, located, location", asks: "where, whereabouts"}
  place:
    names: area, location, city, town, district, region, neighbourhood, neighborhood, country,
      venue, room, depot, branch, site, campus, zone, borough, suburb, village, county, state,
      building, store, shop, dealer, dealership, shelter, studio, aisle, shelf, place, office, clinic
    words: area, location, located, based, situated, held, part of town, side of town,
      neighbourhood, neighborhood, venue, pick up, pickup, pick it up, collect
    asks: where, whereabouts
  person:
    names: teacher, instructor, tutor, trainer, coach, guide, host, leader, author, writer, artist,
      director, chef, speaker, doctor, agent, presenter, lecturer, owner, seller, landlord
    words: teach, taught, teacher, instructor, tutor, wrote, written, author, directed, led, run by, in charge
    asks: who, by whom
  brand:
    names: make, brand, manufacturer, maker, producer, publisher, company, operator, airline, winery, employer
    words: make, brand, manufacturer, maker, made by, company
    asks: who makes, who made
  colour: {names: "colour, color, shade", words: "colour, color, shade, paint, coloured"}
  fuel: {names: fuel, words: "fuel, run on, fuel type, engine, powered"}
  gearbox: {names: "transmission, gearbox", words: "transmission, gearbox, gear box, gears"}
  sex: {names: "sex, gender", words: "sex, gender"}
  material: {names: "material, fabric", words: "material, made of, made from, fabric"}
  language: {names: "language, languages", words: "language, speak, spoken"}
  food: {names: "cuisine, food", words: "cuisine, food, cooking, serve, dish"}
  condition: {names: condition, words: "condition, state, shape"}
  features:
    names: features, extras, amenities, facilities, equipment, options, includes, tags, kit, perks
    words: feature, extras, amenities, facilities, equipment, come with, include, included, spec, kit
  allergens: {names: "allergens, ingredients, contains", words: "allergen, ingredient, contain, allergy, in it"}
  description: {names: "description, notes, summary, about, details, comments", words: "description, notes"}
  pets: {names: "pets, pet", words: "pet, dog, cat, animal, pet friendly, dog friendly, puppy"}
  dogs: {names: "dogs, dog", words: "dog, pet, dog friendly, pet friendly, other dogs"}
  children:
    names: kids, children, child, family, kid
    words: kid, child, children, family, toddler, family friendly, child friendly, kid friendly
  parking: {names: "parking, garage", words: "parking, park, car park, parking space, garage, free parking"}
  internet: {names: "wifi, internet, broadband", words: "wifi, internet, broadband, free wifi, wireless"}
  garden: {names: "garden, yard", words: "garden, yard, backyard, outdoor space, outside space"}
  access:
    names: accessible, wheelchair, accessibility, disabled
    words: accessible, wheelchair, disabled access, step free, wheelchair access, accessibility
  furnished: {names: "furnished, furniture", words: "furnished, furniture"}
  vegetarian: {names: "vegetarian, veggie", words: "vegetarian, veggie, meat free"}
  vaccinated: {names: "vaccinated, vaccinations", words: "vaccinated, jabs, shots, vaccines, vaccination"}
  neutered: {names: "neutered, spayed", words: "neutered, spayed, fixed, castrated"}
  remote: {names: "remote, online", words: "remote, online, from home, work from home, virtual"}
  efficiency: {names: epc, words: "epc, energy rating, energy efficiency"}
  pairing: {names: "pairs, pairing, pairings", words: "pair with, go with, goes with, go well with, serve with"}
  lift: {names: "lift, elevator", words: "lift, elevator"}
  kind:
    names: kind, type, category, style, genre, class, variety, body, breed, species, sort, format,
      subject, topic, theme, department
    words: kind, type, sort, category, style, variety, genre

# Words that stand for one another, as a value or as a domain's name.
synonyms:
  - volkswagen, vw
  - mercedes, mercedes benz, merc, benz
  - chevrolet, chevy
  - bmw, beemer
  - automatic, auto
  - manual, stick shift, stick
  - petrol, gas, gasoline, unleaded
  - electric, ev, e bike, ebike, battery powered, motorised
  - estate, wagon, station wagon
  - saloon, sedan
  - hatchback, hatch
  - suv, 4x4, crossover
  - convertible, cabriolet, soft top
  - aircon, air conditioning, air con, ac, a / c, air conditioned
  - satnav, navigation, gps, nav
  - wifi, internet, wireless
  - tv, television, telly
  - pool, swimming pool
  - hot tub, jacuzzi
  - lift, elevator
  - grey, gray
  - centre, center, central, downtown, city centre, town centre
  - harbour, harbor, port, marina
  - beach, seaside, sea, coast, shore, seafront
  - forest, woods, woodland, trees
  - lake, lakeside
  - river, riverside
  - mountain, mtb, off road
  - city, urban
  - folding, foldable, fold up
  - north, northern
  - south, southern
  - east, eastern
  - west, western
  - male, boy, m
  - female, girl, f
  - large, big, l
  - small, little, s
  - medium, mid size, mid sized, medium sized, m
  - beginner, novice, newbie, starter, entry level, introductory
  - advanced, expert, experienced
  - easy, gentle, simple
  - hard, difficult, challenging, tough
  - cheap, inexpensive, budget, affordable
  - moderate, moderately priced, mid range
  - expensive, pricey, upscale, high end
  - vegetarian, veggie
  - vegan, plant based
  - science fiction, sci fi, scifi
  - children, kids, child
  - used, second hand, pre owned
  - sparkling, fizz, bubbly, fizzy
  - italian, italy
  - french, france
  - spanish, spain
  - german, germany
  - greek, greece
  - portuguese, portugal
  - chinese, china
  - japanese, japan
  - indian, india
  - mexican, mexico
  - thai, thailand
  - australian, australia, aussie
  - chilean, chile
  - argentinian, argentina, argentine
  - american, usa, united states, america
  - new zealand, nz, kiwi
  - maths, math, mathematics
  - programming, coding
  - british, uk, britain, united kingdom
  - dog, doggy, pooch, puppy
  - cat, kitty, kitten
  - rabbit, bunny
  - bike, bicycle, cycle, pushbike
  - cabin, lodge, cottage, chalet, hut, place to stay, somewhere to stay, accommodation
  - car, vehicle, motor
  - flat, apartment
  - property, home, listing
  - course, class, lesson, workshop, session
  - film, movie
  - job, role, position, vacancy
  - laptop, notebook, computer
  - restaurant, place to eat, somewhere to eat
  - tour, trip, excursion
  - trail, walk, hike, route
  - taxi, cab
  - holiday, vacation

# Values in rising order. A column whose values are all on one of these can be sorted.
ladders:
  - tiny, toy, xs, s, small, m, medium, l, large, xl, extra large, giant
  - very low, low, medium, moderate, high, very high
  - beginner, improver, intermediate, advanced, expert
  - easy, moderate, medium, hard, difficult, challenging, strenuous
  - free, budget, cheap, moderate, expensive, luxury
  - none, mild, medium, hot, very hot
  - poor, fair, good, very good, excellent, like new, new

# These turn a column into an order, as in "lowest price".
more: more, most, high, higher, highest, highly, max, maximum, many, lots, plenty, big, bigger,
  biggest, large, larger, largest, long, longer, longest, greater, greatest, descending, late,
  later, latest
less: less, least, low, lower, lowest, min, minimum, few, fewer, fewest, small, smaller, smallest,
  short, shorter, shortest, little, tight, limited, ascending, early, earlier, earliest
better: good, better, best, top, well, great, decent, excellent, reasonable
worse: bad, worse, worst, poor, poorly
irregular:
  good: better, best
  bad: worse, worst
  far: further, furthest, farther, farthest

negations: no, not, n't, nt, never, nothing, none, without, except, neither, nor, avoid
dislikes: hate, dislike, exclude, skip, drop, remove, rule, forget, out, too
# A paraphrase must keep these, and those above that give a direction.
operators: over, under, above, below, between, before, after, than, too, or, around, up, exactly, tops, under, budget
# These alone are never quoted as what the bot does not know.
vague: how, much, many, long, far, when, where, who, which, why, some, something, anything, ones, time
# Beside a number, and with no other negation near, these settle what it asks for.
before_a_number:
  at_least: at least, no less than, no fewer than, minimum of, on or after, no earlier than
  at_most: at most, no more than, up to, within, maximum of, on or before, no later than
  above: more than, over, above
  below: less than, fewer than, under, below
after_a_number:
  at_least: or more, or above, or higher, or over, and up
  at_most: or less, or fewer, or below, or under, or lower
word_sets:
  question_words: what, which, who, where, when, why, how, whats
  determiners: a, an, any, some
  booking_verbs: book, reserve
  before_a_subject: is, does, has
  before_no_entity: in, at, to, from, near, on, with, by, am, 'm, im, under, my, hi, hello
  before_a_plain_number: for, with
  about_each: both, each, these, those
  averages: average, typical, usual, mean
  opening_hours: opens, closes, opening, closing
  hedges: to, from, about, or, and
head_counts: people, persons, guests, adults, attendees, players, passengers, party, tickets, seats, us
stays: stay, nights, days
places: {first: 0, 1st: 0, former: 0, top: 0, second: 1, 2nd: 1, latter: 1, middle: 1, third: 2,
  3rd: 2, fourth: 3, 4th: 3, fifth: 4, 5th: 4, sixth: 5, 6th: 5, seventh: 6, 7th: 6, eighth: 7,
  8th: 7, ninth: 8, 9th: 8, tenth: 9, 10th: 9, last: -1, final: -1, bottom: -1}
earlier: other, previous, earlier, before, original, back
periods:  # of the day, from and until
  morning: ["", "12:00"]
  afternoon: ["12:00", "17:00"]
  evening: ["17:00", ""]
  night: ["18:00", ""]
  lunchtime: ["12:00", "14:00"]
  daytime: ["", "17:00"]
days:
  weekend: saturday, sunday
  weekday: monday, tuesday, wednesday, thursday, friday
  midweek: tuesday, wednesday, thursday
  during the week: monday, tuesday, wednesday, thursday, friday

# A value that is one of these counts only where the model says that it is one.
particles: a, an, the, i, is, it, in, on, at, to, of, or, and, no, not, yes, me, my, we, us, do, so, be,
  am, as, by, if, up, for, you, one, any, all, can, has, are, from, 's, s, m, l, f, ok, hi

# These are never taken for a misspelling, nor for a part of a name. Nor are the common words.
ordinary: book, booking, booked, reserve, reservation, cancel, show, list, compare, difference,
  option, options, choice, details, information, info, search, hire, rent, rental, buy, order,
  range, under, budget, price, prices, number, place, places, people, morning, afternoon, week,
  weekend, month, year, years, today, cheers, hiya, stay, staying, family, friend, friends, wife,
  husband, partner, daughter, son, kids, trip, holiday, plan, planning, change, changed, instead,
  fancy, keen, ideally, either, alternative, alternatives, similar, different, suitable, suits,
  recommendation, suggestion, stock, sell, selling, currently, moment, total, limit, maximum,
  minimum, roughly, approximately, within, minus, plus, apart, aside, avoid, skip, drop, remove,
  ignore, scrap, reset, restart, confirm, reference, wait, hold, happen, chance, whats, hows,
  lowest, highest, fewest, lower, higher, fewer, small, large, short, high, low, full, half, free,
  part, side, home, house, live, move, moving, need, spend, pay, paying, cost, costs, worth, name,
  names, type, types, kinds, sorts, open, close, read, watch, play, drive, ride, sleep, sleeps,
  fit, fits, allow, allowed, bring, carry, deliver, human, real, person, weather, joke, late, early

# A model's sentence is used only if it has no other words of its own than these, the domain's
# name and the words for the columns that it tells. None of them judges, counts or denies.
neutral: a, an, the, i, we, you, your, it, its, they, their, them, this, that, there, here, is, are, 's,
  'd, 'll, 'm, be, would, will, can, could, may, do, does, have, has, of, on, at, in, for, to, from,
  with, and, or, how, what, about, like, try, recommend, suggest, found, called, named, sure,
  certainly, course, okay, ok, please, me, our, find, located, reached, pick, up, interested,
  offer, choice, option, one
# It may add these to a price that has no `units`, as the replies that it learned from did.
measures: per, day, night, week, month, hour, person, ticket, each, pounds, gbp
