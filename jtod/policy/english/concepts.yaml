# What a column is about, by the words of its name. The first concept that fits counts, and
# where two columns share a word, the earlier concept wins. Entries are separated by commas.
#   names    words of a column's name          words  what people call it
#   asks     how they ask for it               best   1 if more is better, -1 if less is
#   bare     the bound that `init` drafts      high, low   adjectives, for a column with an order
concepts:
  deposit:
    names: deposit, bond
    words: deposit, up front, upfront, down payment, security deposit, put down
    best: -1
    bare: at_most
  pay:
    names: salary, wage, pay, income, stipend, earnings, remuneration
    words: salary, wage, pay, paid, paying, money, earn, compensation, earnings, income, package,
      paycheck
    asks: how much
    high: lucrative, well paid, well paying
    bare: at_least
  price:
    names: price, pricerange, cost, fee, fare, rent, charge, tuition, rrp, msrp, premium, tariff,
      gbp, usd, eur, pcm, asking, nightly, dayrate, rental, hire, subscription, admission, dues,
      donation
    words: price, cost, fee, fare, rent, charge, budget, spend, pay, afford, rate, money, price
      range, price tag, asking price, pricing, priced, set me back, expense, outlay
    asks: how much, damage, going for, go for, set me back, set us back
    high: expensive, pricey, pricy, dear, costly, premium, luxurious, luxury, fancy, high end,
      upmarket, posh, steep, top of the range, extortionate, top end, exclusive
    low: cheap, affordable, inexpensive, budget, bargain, low cost, economical, budget friendly,
      good value, best value, best deal, reasonably priced, thrifty, cheapo, value for money
    best: -1
    bare: at_most
  age_limit:
    words: age, age limit, age restriction, minimum age, age rating, year old, years old, aged, kid,
      child, children, toddler, teenager, old enough, family friendly
    asks: how old
    low: young
    best: -1
    bare: at_most
  rating:
    names: rating, stars, score, review, rated, points, imdb, reviews, ranking, reputation,
      satisfaction, metascore
    words: rating, star, score, review, rated, reviewed, star rating, feedback, reputation, ratings,
      marks, out of ten, out of five
    asks: how good, any good
    high: good, popular, top, great, decent, reputable, recommended, acclaimed
    low: bad
    bare: at_least
  year:
    names: year, built, vintage, released, published, registered, founded, yr, release, launched,
      established
    words: year, age, built, made, registered, released, published, vintage, come out, came out,
      plate, reg, model year, launched, release
    asks: when, how old
    high: new, recent, modern, late, young, up to date, current
    low: old, early, classic
    bare: at_least
  age:
    names: age, aged
    words: age, aged, years old, year old, months old, year, yr
    asks: how old
    high: old, senior, mature, elderly
    low: young, new, recent, puppy, pup, kitten, baby
    best: -1
    bare: at_most
  capacity:
    names: capacity, sleeps, guests, people, persons, occupancy, berths, beds, seats, seating,
      passengers, players, serves, servings, pax, occupants, attendees, group, sleep, seat, guest,
      occupant, participants, portions, feeds, riders, diners, crew
    words: people, person, guest, sleep, capacity, fit, hold, accommodate, of us, adults, seater,
      passenger, party, group, family of, room for, feed, serve, share, seat, player, play, portion,
      headcount, attendee, folks, can stay, friends, mates, colleagues
    asks: how many, how big
    high: big, large, roomy, spacious
    low: small, compact, cosy, cozy
    bare: at_least
  screen:
    names: screen, display, inches
    words: screen, display, inch, screen size, inches
    high: big, large
    low: small, compact
    asks: how big
    bare: at_least
  size:
    names: size, sqm, sqft, m2, floorspace, footage, dimensions, sq, acres, footprint, volume
    words: size, space, square metres, square meters, square feet, sq ft, sq m, floor area, sized,
      square footage, dimensions
    asks: how big, how large
    high: big, large, roomy, spacious, huge, massive, enormous
    low: small, compact, tiny, little, poky, cosy
    bare: at_least
  bedrooms:
    names: bedrooms, bedroom, rooms
    words: bedroom, bed, room, br, bedroomed
    asks: how big
    high: big, large, roomy, spacious
    low: small, compact
    bare: at_least
  bathrooms:
    names: bathrooms, bathroom, baths
    words: bathroom, bath, toilet, shower room, loo, wc, en suite
    bare: at_least
  mileage:
    names: mileage, odometer, miles, kilometres, kilometers
    words: mileage, mile, km, kilometre, kilometer, on the clock, odometer, driven
    asks: how far
    best: -1
    bare: at_most
  distance:
    names: distance, dist, walk, proximity, commute
    words: distance, away, walk, mile, km, walking distance, from the centre, minutes away, minute
    asks: how far, how close, how long
    high: far, distant, remote, long, faraway
    low: close, near, nearby, central, short, handy, local, convenient
    best: -1
    bare: at_most
  length:
    words: length, distance, long, mile, km
    asks: how long, how far
    high: long, lengthy, far, big
    low: short, small, brief
    bare: at_most
  duration:
    names: duration, length, minutes, mins, hours, runtime, weeks, days, nights, months, playtime,
      hrs, wait, lead
    words: duration, length, last, take, hour, minute, runtime, running time, travel time, journey
      time, long, time, time limit, ready in, wait, min, go on for, stay
    asks: how long, how quick, how quickly
    high: long, slow, lengthy, epic
    low: short, quick, fast, brief, speedy, rapid, snappy
    best: -1
    bare: at_most
  weight:
    names: weight, mass, kg, grams, lbs
    words: weight, weigh, kilo, kg, gram, pound, lb, carry
    asks: how heavy
    high: heavy, big, large, hefty, bulky
    low: light, lightweight, portable, small, tiny, little
    best: -1
    bare: at_most
  height:
    names: height, altitude, elevation, ascent, climb, tall, gain
    words: height, elevation, climb, climbing, ascent, grow, tall, uphill, incline, hill, size
    asks: how tall, how high, how big, how steep
    high: tall, high, steep, hilly, big, large, huge, towering
    low: short, low, flat, small, tiny, little, compact, level
  width:
    names: width, wide
    words: width
    asks: how wide
    high: wide, broad
    low: narrow, slim
  depth: {names: depth, words: depth, asks: how deep, high: deep, low: shallow}
  speed:
    names: speed, mph, kph, ghz, mbps
    words: speed, top speed
    asks: how fast
    high: fast, quick
    low: slow
    bare: at_least
  power:
    names: power, horsepower, hp, bhp, kw, watts, wattage, engine, cc
    words: power, horsepower, hp, bhp, engine, engine size, litre
    high: powerful, strong, fast
    low: weak
    bare: at_least
  economy:
    names: mpg, economy, efficiency
    words: mpg, fuel economy, economy, consumption, miles per gallon
    high: economical, efficient, frugal, fuel efficient
    low: thirsty
    bare: at_least
  battery:
    names: battery, range
    words: battery, battery life, range, charge, last
    high: long lasting
    bare: at_least
  memory: {names: "ram, memory", words: "ram, memory", bare: at_least}
  storage:
    names: storage, ssd, disk, drive
    words: storage, ssd, disk, hard drive, space, memory, capacity, gig, gb
    high: roomy
    bare: at_least
  pages:
    names: pages
    words: page, length
    asks: how long
    high: long, thick
    low: short, thin
    bare: at_most
  strength:
    names: abv, alcohol, strength
    words: abv, alcohol, strength, percent, alcoholic, proof
    asks: how strong
    high: strong, boozy, potent
    low: weak, light, mild
  calories:
    names: calories, kcal
    words: calorie, kcal, cal, calorific, energy
    low: light, healthy, lean, slimming, low cal
    best: -1
    high: fattening, filling, hearty, indulgent, heavy
    bare: at_most
  spice:
    names: spice, spicy, heat, spiciness
    words: spice, heat, chilli, spiciness, kick
    high: spicy, hot, fiery
    low: mild, bland
  sweetness:
    names: sweetness, sugar
    words: sweetness, sugar
    high: sweet, sugary
    low: dry, crisp
  light:
    names: light, sun, sunlight, exposure, lighting
    words: light, sun, sunlight, daylight, sunshine, window
    high: bright, sunny
    low: dark, shady, dim, gloomy, windowless
  difficulty:
    names: difficulty, level, grade, skill, ability, care, maintenance, complexity, effort, fitness,
      intensity
    words: difficulty, level, experience, skill, ability, effort, fitness, look after, take care of,
      care for, upkeep, maintenance
    high: hard, difficult, tough, challenging, advanced, tricky, demanding, strenuous, brutal,
      intense, fussy, complex, complicated, gruelling
    low: easy, simple, gentle, basic, straightforward, forgiving, relaxed, leisurely, hardy,
      beginner friendly, low maintenance, foolproof
  energy:
    names: energy, activity, exercise
    words: energy, exercise
    high: energetic, active, lively, playful, hyper, bouncy, sporty
    low: calm, quiet, lazy, relaxed, chilled, gentle, mellow, placid
  noise:
    names: noise, db, loudness, decibels, sound
    words: noise, volume, decibel
    high: loud, noisy
    low: quiet, silent
    best: -1
    bare: at_most
  experience:
    names: experience, practising, practicing, seniority
    words: experience, year, practising, practicing, qualified, been doing, been working, been
      teaching, in the job
    asks: how long
    high: experienced, senior, seasoned, established
    low: junior, inexperienced
    bare: at_least
  warranty:
    names: warranty, guarantee
    words: warranty, guarantee, guaranteed, cover, covered
    bare: at_least
  stock:
    names: stock, available, availability, quantity, qty, spaces, places, left, remaining, spots,
      copies, vacancies, inventory
    words: stock, in stock, available, availability, left, space, place, spot, sold out, remaining,
      spare, any left, still available, full, fully booked
    bare: at_least
  floor: {names: "floor, storey", words: "floor, storey, story", high: high, low: low}
  start:
    names: leave, leaves, departs, start, starts, begins, opens, opening, kickoff, doors, showtime,
      kick
    words: leave, leaving, depart, departure, departure time, start, begin, open, set off, time,
      kick off, get going
    asks: when, what time
    high: late
    low: early, soon, first, next
  end:
    names: arrive, arrives, arrival, end, ends, finish, closes, closing, until
    words: arrive, arrival, arrival time, get in, get there, end, finish, close, shut, open until,
      closing time, shuts, wrap up, done by, deadline, apply by
    high: late
    low: early, soon
  time:
    names: time, showtime, slot
    words: time, start, begin, arrive, check in
    asks: when, what time
    high: late
    low: early, soon, next
  day:
    names: day, weekday, date, when, schedule, month, season, deadline, days, weekdays, dates
    words: day, date, run, start, move in, available, work, time of year, deadline
    asks: when
    high: late, new, recent
    low: early, soon, next, old
  origin: {names: "from, origin, departure", words: "from, origin, leave from, starting point"}
  destination: {names: "to, destination", words: "to, destination, go to, going to"}
  postcode:
    names: postcode, zip, zipcode
    words: postcode, post code, postal code, zip, zip code
  email: {names: "email, mail", words: "email, e mail, email address, contact, contact details"}
  website:
    names: website, url, link, web
    words: website, web site, link, url, site, web address
  phone:
    names: phone, telephone, tel, mobile, contact
    words: phone, phone number, telephone, telephone number, number, contact, contact number,
      contact details, call, ring, reach, get in touch, get hold of
  address:
    names: address, street
    words: address, street, located, location, directions
    asks: where, whereabouts
  station:
    names: station, tube, metro, subway, transport
    words: station, train, tube, metro, underground, rail, public transport, get there
  place:
    names: area, location, city, town, district, region, neighbourhood, neighborhood, country,
      venue, room, depot, branch, site, campus, zone, borough, suburb, village, county, state,
      building, store, shop, dealer, dealership, shelter, studio, aisle, shelf, place, office,
      clinic, locality, province, resort, island, port, hall, centre, center, gym, school, library,
      warehouse, practice, surgery, marina, base
    words: area, location, located, based, situated, held, part of town, side of town,
      neighbourhood, neighborhood, venue, pick up, pickup, pick it up, collect, come from, place,
      find it
    asks: where, whereabouts
  person:
    names: teacher, instructor, tutor, trainer, coach, guide, host, leader, author, writer, artist,
      director, chef, speaker, doctor, agent, presenter, lecturer, owner, seller, landlord,
      designer, creator, composer, illustrator, narrator, developer, performer, headliner,
      therapist, stylist, photographer, organiser, organizer
    words: teach, taught, teacher, instructor, tutor, wrote, written, author, directed, led, run by,
      in charge, designed, painted, performing, playing, hosted, made by
    asks: who, by whom
  brand:
    names: make, brand, manufacturer, maker, producer, publisher, company, operator, airline,
      winery, employer
    words: make, brand, manufacturer, maker, made by, company
    asks: who makes, who made
  colour: {names: "colour, color, shade", words: "colour, color, shade, paint, coloured, finish"}
  fuel: {names: "fuel, source", words: "fuel, run on, fuel type, engine, powered, power"}
  gearbox: {names: "transmission, gearbox", words: "transmission, gearbox, gear box, gears"}
  sex: {names: "sex, gender", words: "sex, gender, boy or girl"}
  material: {names: "material, fabric", words: "material, made of, made from, fabric, made out of"}
  language:
    names: language, languages
    words: language, speak, spoken, translation, translated
  food: {names: "cuisine, food", words: "cuisine, food, cooking, serve, dish"}
  condition:
    names: condition
    words: condition, state, shape, nick, wear, scratch, damage, scuff
    high: pristine, mint, immaculate, perfect, good
    low: worn, rough
  features:
    names: features, extras, amenities, facilities, equipment, options, includes, tags, kit, perks,
      highlights, inclusions, benefits, services, attractions, sights
    words: feature, extras, amenities, facilities, equipment, come with, include, included, spec,
      kit, highlight, see, perks, benefits, offer
  allergens:
    names: allergens, ingredients, contains, allergen, allergies
    words: allergen, ingredient, contain, allergy, in it, allergic
  description:
    names: description, notes, summary, about, details, comments
    words: description, notes
  pets:
    names: pets, pet
    words: pet, dog, cat, animal, pet friendly, dog friendly, puppy, pooch, kitten, kitty, pup,
      furry friend
  dogs:
    names: dogs, dog
    words: dog, pet, dog friendly, pet friendly, other dogs, puppy, pup, pooch, hound, doggy
  cats: {names: "cats, cat", words: "cat, kitten, kitty"}
  children:
    names: kids, children, child, family, kid
    words: kid, child, children, family, toddler, family friendly, child friendly, kid friendly,
      baby, little ones, youngster, son, daughter, grandchildren
  parking:
    names: parking, garage
    words: parking, park, car park, parking space, garage, free parking, car, driveway
  internet:
    names: wifi, internet, broadband
    words: wifi, internet, broadband, free wifi, wireless
  garden:
    names: garden, yard
    words: garden, yard, backyard, outdoor space, outside space, lawn, patio
  access:
    names: accessible, wheelchair, accessibility, disabled, step, stepfree, mobility
    words: accessible, wheelchair, disabled access, step free, wheelchair access, accessibility,
      disabled, mobility, disability, ramp, pushchair, pram, buggy, scooter
  furnished: {names: "furnished, furniture", words: "furnished, furniture"}
  vegetarian:
    names: vegetarian, veggie
    words: vegetarian, veggie, meat free, meatless, vegetarians
  vegan: {names: vegan, words: "vegan, plant based"}
  gluten: {names: gluten, words: "coeliac, celiac, gf"}
  vaccinated:
    names: vaccinated, vaccinations
    words: vaccinated, jabs, shots, vaccines, vaccination
  neutered: {names: "neutered, spayed", words: "neutered, spayed, fixed, castrated"}
  remote:
    names: remote, online, virtual, video, telehealth, wfh
    words: remote, online, from home, work from home, virtual, remotely, video, video call, zoom,
      skype, wfh, over the phone, at home
  efficiency: {names: epc, words: "epc, energy rating, energy efficiency"}
  pairing:
    names: pairs, pairing, pairings, goes
    words: pair with, go with, goes with, go well with, serve with, goes well with, drink with,
      match, food, eat with, have with
  lift: {names: "lift, elevator", words: "lift, elevator"}
  delivery:
    names: delivery, delivers, shipping
    words: delivery, deliver, delivered, ship, post, drop off, drop it off, send it
  loop: {names: "circular, loop", words: "circular, loop, round trip, circuit"}
  seating: {names: seated, words: "seated, sit, sit down, seat, seating, chairs"}
  together:
    names: coop, cooperative, op
    words: cooperative, co operative, coop, collaborative, team, together, teamwork
  unlocked: {names: unlocked, words: "sim free, any network, any carrier, any sim"}
  trained:
    names: trained, housetrained
    words: house trained, housebroken, potty trained, toilet trained, litter trained
  smoking: {names: "smoking, smokers", words: "smoke, smoker, smoking"}
  fires:
    names: campfires, campfire, fires, bbq
    words: fire, campfire, bonfire, fire pit, barbecue, bbq
  bills: {names: "bills, utilities", words: "bills, utilities, all inclusive, all in"}
  visa: {names: "visa, sponsorship", words: "visa, sponsor, work permit"}
  subtitles:
    names: subtitles, subtitled, captions
    words: subtitles, subs, captions, subtitled
  waterproof: {names: waterproof, words: "water resistant, rainproof, rain, get wet"}
  organic: {names: organic, words: "organic, bio, natural"}
  newcomers:
    names: patients, clients
    words: new patients, new clients, taking on, waiting list
  breakfast: {names: breakfast, words: "breakfast, brekkie"}
  cooling: {names: "aircon, ac, conditioning", words: "aircon, air con, air conditioning, ac"}
  terrain: {names: "terrain, surface", words: "terrain, ground, surface, underfoot, landscape"}
  speciality:
    names: speciality, specialty, specialism, specialisation, specialization, specialities,
      specialties, expertise, focus
    words: speciality, specialty, specialise, specialize, specialist, focus, expertise, field, deal
      with, help with, treat
  skills:
    names: skills, requirements
    words: skill, requirement, need to know, require, qualification
  contract: {names: "contract, employment", words: "contract, terms"}
  grape: {names: "grape, grapes, varietal", words: "grape, varietal, made from"}
  certificate:
    names: certificate, cert, classification
    words: certificate, age rating, age limit, kid, child, children
  water: {names: "water, watering", words: "water, watering", high: thirsty}
  catering: {names: "catering, meals, refreshments", words: "food, lunch, meal, coffee, refreshments"}
  kind:
    names: kind, type, category, style, genre, class, variety, body, breed, species, sort, format,
      subject, topic, theme, department, course, discipline
    words: kind, type, sort, category, style, variety, genre
