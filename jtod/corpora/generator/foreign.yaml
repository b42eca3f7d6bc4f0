# Words that a table is unlikely to have, so that a model learns to point at what it does not know.
thing: sunroof, helmet, lock, basket, child seat, towel, sauna, fireplace, balcony, dishwasher, sea view,
  roof rack, spare key, spare tyre, charger, case, manual, certificate, locker, shower, breakfast, lunch,
  camera, keyboard, stylus, bell, pump, mudguard, kickstand, trailer, barbecue, terrace, cellar, gym,
  playground, piano, projector, whiteboard, microwave, freezer, bathtub, cot, desk, printer, alarm,
  leather interior, cup holder, usb port, touch screen, remote control, gift box, map, guide book, lead,
  collar, blanket, apron, notebook, uniform, badge, hoodie, umbrella, tent, kayak, boat, yacht, scooter,
  motorbike, caravan, tractor, helicopter, submarine, unicorn, dragon, spaceship, castle, igloo, treehouse,
  violin, trumpet, telescope, drone, sofa, mattress, lamp, carpet, pizza, sandwich, coffee, cocktail,
  parrot, hamster, pony, goldfish, tortoise, snake, cactus, orchid, ferrari, lamborghini, porsche, tesla,
  rolex, gucci, nokia, lego, pottery, karate, fencing, archery, surfing, knitting, astronomy, latin,
  swahili, welsh, jazz, opera, poetry, desert, volcano, glacier, island, airport, stadium, cathedral,
  motorway, waterfall, vineyard, paris, tokyo, narnia, mars, scotland, texas, brooklyn, hydrogen, steam,
  titanium, bamboo, marble, velvet, solar panel, heat pump, wine cooler, ski rack, dash cam, jet engine,
  bluetooth, subtitles, wheel, door, window, owner, speaker, drawer, pocket, handle, cushion, socket,
  phone holder, room service, night light, price match, water bottle, first aid kit, ice maker, snorkel
quality: purple, pink, turquoise, beige, golden, striped, shiny, waterproof, reliable, safe, comfortable,
  quiet, noisy, sporty, stylish, romantic, rustic, modern, vintage, organic, ethical, handmade, foldable,
  durable, sturdy, haunted, magical, invisible, amphibious, armoured, inflatable, cute, fluffy, clever,
  friendly, scary, funny, popular, trendy, elegant, eco friendly, family friendly, child safe, insured,
  serviced, repaired, damaged, cleaned, tested, certified, licensed, heated, refundable, negotiable,
  transferable, crowded, private, secluded, sunny, shady, spicy, sweet, kosher, halal, gluten free,
  left handed, bilingual, patient, strict, fast, slow, heavy, light, tall, wide, smooth, bright, warm,
  korean, peruvian, nordic, tropical, medieval, wireless, rechargeable, washable, recyclable, suitable for kids
qualityest: safest, nicest, prettiest, quietest, fastest, coolest, comfiest, cleanest, greenest, friendliest,
  lightest, strongest, warmest, smartest, sportiest, cutest, tastiest, busiest, closest, newest, biggest
aspect: warranty, guarantee, insurance, insurance group, deposit, delivery, finance, part exchange, discount,
  student discount, refund policy, cancellation policy, return policy, opening hours, service history,
  road tax, top speed, boot space, fuel economy, weight, height, colour, size, age, rating, reviews, address,
  postcode, email, website, phone number, owner, history, condition, dress code, age limit, check in time,
  parking, wifi, view, noise level, battery life, frame size, tyre pressure, serial number, carbon footprint,
  profit margin, cost price, supplier, manager, payment plans, credit cards, cash, vouchers, gift cards,
  loyalty scheme, shipping, tax, vat, commission, waiting list, availability, temperament, diet, ingredients,
  qualifications, syllabus, homework, exam, class size, council tax, energy rating, lease, bills, photos, video
deed: pay by card, pay in instalments, pay cash, get a refund, get a discount, haggle, return it, deliver,
  ship abroad, bring my dog, bring a friend, smoke, park nearby, take it abroad, try it first, leave early,
  check in late, extend it, trade in my old one, see photos, get a receipt, charge it, wash it, swim there,
  need a licence, pay a deposit, open on sundays, work weekends, do repairs, price match, gift wrap, bark,
  shed, float, fold, leak, rust, make noise, get cold, need servicing, sign a contract, show id, tip
relative: wife, husband, partner, son, daughter, mum, dad, mother, father, sister, brother, friend, boss,
  girlfriend, boyfriend, nephew, niece, grandma, colleague, neighbour, family, flatmate, teenager, uncle
person: anna berg, tom, maria lopez, john smith, priya, wei chen, olu, sam taylor, fatima khan, lars, emily,
  george, noah white, ivy, dr patel, mrs jones, napoleon, shakespeare, einstein
town: london, bath, leeds, madrid, oslo, boston, the station, the airport, peru, kenya, york, berlin,
  the old town, mill road, the hospital, king street
name_word: heron, hut, falcon, silver, arrow, maple, house, lodge, star, blue, royal, comet, willow, ridge,
  thunder, rose, phantom, deluxe, pro, max, classic, sunset, harbour, oak, fox, eagle, nest, ranger, spirit,
  zephyr, atlas, nova, bella, rex, luna, milo, oscar, daisy, ziggy, grand, little, red, golden, hill, view,
  corner, express, masterclass, basics, club, turbo, gt, x5, 3000, mark ii, smith, garcia, novak, kim
day: monday, tuesday, wednesday, thursday, friday, saturday, sunday, friday, saturday, tomorrow, tomorrow,
  today, tonight, next monday, next friday, this saturday, this thursday, the day after tomorrow,
  tuesday next week, the friday after next, next week, this weekend, the 12th, the 3rd, the 21st, 4 march,
  march 4th, 15 june, the 2nd of may, 20/01, 2027-02-11, sat, fri, tomorrow morning, friday afternoon,
  sunday 14 february, in two weeks, in 3 days, jan 30, 31 february, wednesday evening
clock: 2pm, 10am, 7 pm, 9:30, 14:00, 18:45, noon, half past three, 11, 4, 6.30pm, 10:15 am, seven,
  quarter to five, 3 o'clock, midday, 8 in the evening, 5:30pm, 12:00, 9am
pursuit: swimming, camping, gaming, baking, climbing, fishing, yoga, commuting, stress, back pain,
  travel, photography, weddings, students, seniors, couples, winter, summer, picnics, streaming,
  drawing, dancing, grammar, exams, money worries, painting, skiing, meetings, water, feed, clean,
  assemble, store, recharge, prune, apply, register, park, cook, sail
measure: half an hour, an hour, an hour, an hour and a half, a couple of hours, a quarter of an
  hour, two hours, two and a half hours, 45 minutes, 90 mins, 20 min, ten minutes, 3 hours, a metre,
  half a metre, a foot, 2 metres, 50 cm, 6 inches, a mile, half a mile, a couple of miles, 5 miles,
  10 km, 500 metres, a kilo, 2 kg, half a kilo, 10 lbs, a litre, 128 gb, a terabyte, a year, six
  months, a month, ten years, a week, 3 weeks, 400 calories, 12 %, 800 sq ft
sum: a tenner, a fiver, a grand, a couple of hundred, twenty quid, fifty bucks, a hundred, a few
  hundred, half a grand, five pounds, two hundred dollars
stay: a week, a fortnight, two weeks, a night, one night, a couple of nights, a couple of days,
  three days, 2 nights, a day
