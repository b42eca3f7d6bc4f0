# How a bot words MultiWOZ's replies. See jtod/dialogue/phrasebook.py.
labels:
  arrive: arrival time
  departure: starting point
  id: train number
  leave: departure time
  people: number of people
  phone: phone number
  pricerange: price range
  stars: star rating
  stay: number of nights
aliases:
  wifi: internet
  cab: taxi
  guest house: hotel
  college: attraction
  museum: attraction
  park: attraction
  theatre: attraction
names: [Cambridge, TownInfo, GBP, ID]
# The annotation often hides a unit, or a word that is no value, under a placeholder.
rewrites:
  '(town ?info) \[value_\w+\]': '\1 centre'
  '\[value_pricerange\] (?:- )?priced': '[value_pricerange]'
  '\[value_stay\](?! (?:- )?(?:night|day))': '[value_stay] nights'
  '(for|of) \[value_people\](?= [.,?!])': '\1 [value_people] people'
  '\btotal(?: fee| price| cost| fare)?(?=[^.?!]*\[value_price\])': price per ticket
