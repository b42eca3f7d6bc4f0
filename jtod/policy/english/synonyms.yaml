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
  - beach, seaside, sea, coast, coastal, shore, seafront, ocean
  - forest, woods, woodland, trees, wooded
  - lake, lakeside, lakefront
  - river, riverside
  - mountain, mtb, off road
  - city, urban
  - folding, foldable, fold up
  - north, northern
  - south, southern
  - east, eastern
  - west, western
  - male, boy, m, man, men, guy, gentleman, lad
  - female, girl, f, woman, women, lady, ladies
  - large, big, l
  - small, little, s
  - medium, mid size, mid sized, medium sized, m
  - beginner, novice, newbie, starter, entry level, introductory
  - advanced, expert, experienced
  - easy, gentle, simple, beginner, novice, low maintenance
  - hard, difficult, challenging, tough, tricky, strenuous, demanding
  - cheap, inexpensive, budget, affordable
  - moderate, moderately priced, mid range
  - expensive, pricey, upscale, high end
  - vegetarian, veggie
  - vegan, plant based
  - science fiction, sci fi, scifi
  - children, kids, child, kid, toddlers, little ones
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
  - english, england
  - scottish, scotland, scotch
  - welsh, wales
  - irish, ireland
  - swiss, switzerland
  - dutch, netherlands, holland
  - belgian, belgium
  - austrian, austria
  - polish, poland
  - swedish, sweden
  - danish, denmark
  - turkish, turkey
  - korean, korea, south korea
  - vietnamese, vietnam
  - brazilian, brazil
  - colombian, colombia
  - ethiopian, ethiopia
  - kenyan, kenya
  - canadian, canada
  - south african, south africa
  - video conferencing, video calls, zoom
  - maths, math, mathematics
  - programming, coding
  - british, uk, britain, united kingdom
  - dog, doggy, pooch, puppy
  - cat, kitty, kitten, cats
  - rabbit, bunny
  - bike, bicycle, cycle, pushbike
  - cabin, lodge, cottage, chalet, hut, place to stay, somewhere to stay, accommodation
  - car, vehicle, motor
  - flat, apartment, condo
  - property, home, listing
  - course, class, lesson, workshop, session
  - film, movie
  - job, role, position, vacancy, opening, post
  - laptop, notebook, computer
  - restaurant, place to eat, somewhere to eat
  - tour, trip, excursion
  - trail, walk, hike, route, ramble, trek
  - taxi, cab
  - holiday, vacation
  - event, gig, show, concert, performance
  - dish, meal, something to eat
  - therapist, counsellor, counselor, psychologist
  - doctor, gp, physician
  - phone, mobile, smartphone, handset
  - tool, equipment, machine
  - campsite, campground, site, pitch
  - wine, bottle
  - book, novel, title
  - game, board game
  - plant, houseplant
  - starter, appetizer, appetiser, first course, starters
  - main, main course, entree, mains, main dish
  - dessert, pudding, sweet, afters, desserts
  - nuts, nut, peanuts, tree nuts
  - dairy, milk, lactose
  - gluten, wheat
  - soy, soya
  - egg, eggs
  - shellfish, prawns, shrimp
  - poultry, chicken, turkey
  - beef, steak
  - seafood, prawns, oysters
  - comedy, funny, stand up, comedian, comedies, laugh
  - horror, scary, frightening, spooky
  - romance, romantic, romcom, love story
  - animation, animated, cartoon
  - documentary, docu, factual
  - crime, detective, whodunnit, murder mystery
  - theatre, theater, play, drama
  - electronic, techno, edm, dance music
  - classical, orchestral, orchestra
  - hip hop, rap
  - football, soccer
  - cycling, biking, bike
  - walking, on foot, hiking
  - boat, cruise, sailing
  - gardening, garden
  - garden, outside space, outdoor space, backyard
  - cleaning, clean
  - cordless, battery, battery powered, rechargeable
  - mains, corded, plug in
  - permanent, perm
  - fixed term, temporary, temp, contract
  - internship, intern, placement
  - human resources, hr
  - information technology, tech
  - driving licence, driving license, drivers license
  - campervan, camper, motorhome, rv
  - electric hook up, electricity, hook up, hookup, power
  - playground, play area
  - laundry, washing machine, washer
  - parking, car park, off street parking
  - gym, fitness centre, fitness center
  - balcony, terrace
  - projector, beamer
  - living room, lounge, sitting room
  - office, study, desk
  - bathroom, loo
  - hallway, hall
  - trailing, hanging
  - flowering, blooming, flowers, blooms
  - full sun, direct sun, sunny, direct sunlight
  - shade, low light, dark, shady
  - like new, as new, mint, pristine
  - refurbished, refurb, reconditioned
  - autumn, fall
  - rose, pink
  - indoor, indoors, inside
  - outdoor, outdoors, outside, open air
  - online, remote, virtual
  - in person, face to face
  - paperback, softback
  - hardback, hardcover
  - mandarin, chinese
  - german shepherd, alsatian, gsd
  - staffordshire bull terrier, staffy, staffie
  - dachshund, sausage dog
  - labrador, labrador retriever, lab

# Values in rising order. A column whose values are all on one of these can be sorted.
ladders:
  - mini, tiny, toy, xs, extra small, s, small, m, medium, l, large, xl, extra large, xxl, giant
  - none, very low, low, medium, moderate, average, high, very high
  - beginner, novice, improver, intermediate, advanced, expert
  - very easy, easy, gentle, moderate, medium, intermediate, tricky, hard, difficult, challenging,
    demanding, strenuous, very hard, expert, severe, extreme
  - free, budget, cheap, moderate, mid-range, expensive, premium, luxury
  - none, mild, medium, spicy, hot, very hot, extra hot
  - poor, acceptable, fair, good, very good, excellent, like new, as new, mint, new
  - shade, full shade, low, low light, partial shade, part shade, medium, indirect, bright indirect,
    partial sun, bright, direct, full sun
  - brut, dry, off-dry, medium dry, medium, semi-sweet, medium sweet, sweet
  - light, medium, heavy, full
  - basic, standard, superior, deluxe, premium, luxury

# For a word of a yes-or-no column's name, the words that ask for a no.
opposites:
  safe: toxic, poison, poisonous, harmful, harm, dangerous, unsafe, hurt, kill
  toxic: safe, harmless, nontoxic
  indoor: outdoor, outdoors, outside
  outdoor: indoor, indoors, inside
  seated: standing
  op: competitive
  coop: competitive
  cooperative: competitive
  remote: in person, on site, onsite, office based
  online: in person, face to face
  circular: linear, one way, point to point
  unlocked: locked
  stock: sold out, out of stock
  vegetarian: meat
  vegan: animal products
  automatic: manual
  cordless: corded
  wireless: wired
  new: second hand, used
  neutered: intact
  private: shared
  alcoholic: soft, alcohol free
  adults: children, kids, child
  hypoallergenic: shed

plurals: {cacti: cactus, fungi: fungus, octopi: octopus, mice: mouse, geese: goose, teeth: tooth,
  knives: knife, shelves: shelf, loaves: loaf, scarves: scarf, wolves: wolf, calves: calf,
  tomatoes: tomato, potatoes: potato, mangoes: mango, heroes: hero, gladioli: gladiolus,
  oxen: ox, gateaux: gateau, chateaux: chateau, quizzes: quiz, buses: bus, boxes: box}
