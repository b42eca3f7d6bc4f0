# The words by which the policy reads a message. Entries are separated by commas.

# These turn a column into an order, as in "lowest price".
more: more, most, high, higher, highest, highly, max, maximum, many, lots, plenty, big, bigger,
  biggest, large, larger, largest, long, longer, longest, greater, greatest, descending, late,
  later, latest
less: less, least, low, lower, lowest, min, minimum, few, fewer, fewest, small, smaller, smallest,
  short, shorter, shortest, little, tight, limited, ascending, early, earlier, earliest, sooner, soonest
better: good, better, best, top, well, great, decent, excellent, reasonable
worse: bad, worse, worst, poor, poorly
irregular:
  good: better, best
  bad: worse, worst
  far: further, furthest, farther, farthest

negations: no, not, n't, nt, never, nothing, none, without, except, neither, nor, avoid, non
refusals: hate, dislike, exclude, skip, drop, remove, rule, forget, refuse, rid, ditch, scared, afraid,
  sick, tired, fed, excluding, unless, avoiding
# With one of these or of the refusals, the model may be right that something is not wanted.
dislikes: out, too, allergic, allergy, intolerant, rather, instead, but, than, apart, aside, besides,
  minus, lose, free, against, away, off, bad
# A paraphrase must keep these, and those above that give a direction.
operators: over, under, above, below, between, before, after, than, too, or, around, up, exactly, tops, under, budget
# These alone are never quoted as what the bot does not know.
vague: how, much, many, long, far, when, where, who, which, why, some, something, anything, ones, time
# Beside a number, and with no other negation near, these settle what it asks for.
before_a_number:
  at_least: at least, minimum, no less than, no fewer than, minimum of, on or after, no earlier than
  at_most: at most, max, no more than, up to, within, maximum of, on or before, no later than
  above: more than, over, above
  below: less than, fewer than, under, below
after_a_number:
  at_least: or more, or above, or higher, or over, and up, and above, plus, minimum, at least, or later,
    onwards
  at_most: or less, or fewer, or below, or under, or lower, and under, tops, max, at most, or earlier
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
  clause_ends: but, so, because, though, although, since, cos
  linking: a, an, the, any, in, at, on, from, by, near, for, with, of, to, be
  plain_denials: no, not, non, without, except, nothing, excluding
  after_what_is_unwanted: free, allergy, allergies, intolerant, intolerance
  indifferent: mind, matter, care, necessarily, bothered, fussed, fussy, know, sure, you, there, i, we, to
  possessives: my, our, his, her, their
  pronouns: it, its, he, she, his, her, him
  auxiliaries: do, does, are, is, have, has, can, will, would, did
  before_a_name: about, called, named, book, reserve, rent, hire, watch, borrow, got, have, is, and, vs, or, than
  after_a_name: version, edition, model, variant, instead, please, pls, then
  after_a_column: content, level, amount, percentage, figure, situation, policy, status
  before_a_wish: a, an, any, some, something, anything, with, in, no, not, without, near, only, more
  before_one_unit: under, over, above, below, than, for, within, about, around, roughly, to, least, most,
    got, have, make, only, just, max, say, maybe, and, exactly, between
  no_unit: second, yard, stone, c, m, l, g, p, h, ha
  after_no_amount: out, away, ago, off, trip
  times_of_day: opens, closes, leaves, departs, arrives, starts, ends, finishes, begins, returns
  limits: min, minimum, max, maximum
  participles: allowed, permitted, included, available, provided, required, accepted, welcome,
    offered, needed, supported
  verbs: accepts, allows, includes, needs, requires, offers, takes, supports, delivers, serves, sleeps,
    seats, holds, feeds, fits, contains, sheds, folds, ships, comes, works, uses
  adjectives: online, remote, indoor, outdoor, new, spicy, kosher, circular, safe, proof, free, friendly,
    only, ready, secure, cordless, wireless, stackable, private, hardy, evergreen, op, coop, resistant,
    compliant, dry, sweet, smart, mobile, solar, modular, popular, rare, open, live, hybrid, used
  kinds: kind, food, brand, speciality, colour  # the concepts that make rows alike
  beside_a_yes: oh, ah, um, hell, heck, well, so, then, now, just, really, very, quite, all,
    everything, and, i, id, ill, im, we, wed, me, us, my, our, you, u, it, its, that, thats, thatd,
    this, the, a, an, is, are, am, be, would, will, can, could, like, want, to, for, on, at, from,
    with, by, of, in, as, sounds, sound, looks, look, seems, lets, let, do, booking, reservation,
    order, details, there, here, mate, sir, man, thing, stuff, idea, plan, said, too, perfectly,
    nicely, away, about, most, ready
  please: please, pls, plz
  denying: not, n't, except, than
  none_left: full, fully, sold
  before_a_place: in, near, from
  demands: required, needed
  bounding: within, plus, +, <, >, <=, >=, upwards, capped, exceed, beneath
  left_over: left, remaining, available
head_counts: people, persons, guests, adults, attendees, players, passengers, party, tickets, seats, us,
  places, spots, spaces
stays: stay, nights, days, weeks, fortnight
# Amounts without digits. The first kind stands before a unit, as in "half an hour".
shares: {a: 1, an: 1, half a: 0.5, half an: 0.5, a half: 0.5, quarter of an: 0.25, a quarter of an: 0.25,
  a quarter of a: 0.25, three quarters of an: 0.75, a couple of: 2, couple of: 2, a couple: 2, a few: 3}
sums: {tenner: £10, a tenner: £10, fiver: £5, a fiver: £5, a grand: 1000, half a grand: 500,
  a couple of grand: 2000, a couple of hundred: 200, a couple hundred: 200, a few hundred: 300,
  a couple of thousand: 2000, half a million: 500000, half a dozen: 6, a dozen: 12}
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
# For each end of a journey: the words before its place, and the verbs and prepositions of its time.
journeys:
  places: {origin: from leave depart up, destination: to into reach}
  verbs: {start: leave depart departure pick, end: arrive arrival there get}
  prepositions: {start: after, end: by before}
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
  fit, fits, allow, allowed, allows, accept, accepts, go, bring, carry, deliver, human, real, person, weather, joke, late, early

# Chatter. These may be a table's values, but are never named as wishes that it cannot meet.
chatter: complete, absolute, utter, mum, mom, dad, mother, father, gran, granny, grandma, grandad, sister, brother, boss, mate, mates,
  girlfriend, boyfriend, nephew, niece, colleague, neighbour, uncle, aunt, parents, birthday, present,
  gift, anniversary, lately, recently, honestly, basically, literally, obviously, preferably, ideal,
  decent, proper, suit, suited, handy, fussy, idea, ideas, clue, rush, hurry, minute, sec, pls, plz, thx,
  tbh, btw, asap, cos, erm, umm, uh, yo, nah, nope, oops, guys, folks, stuff, bunch, couple, ish, tops,
  handle, stand, eat, drink, wear, learn, visit, join, attend, adopt, borrow, grab, fancy, feeling,
  happening, coming, somebody, shop, shopping, menu, catalogue, selection, collection, site, website,
  version, result, results, match, matches, item, items, model, models, filter, filters, overall,
  altogether, general, normally, mostly, mainly, absolutely, totally, super, slightly, fairly, kinda,
  needs, wanna, gimme, lemme, dunno, reckon, afford, manage, run, runs, stick, switch, swap, narrow,
  sorted, rank, ranked, doable, essential, important, necessary, required, bonus, must, fussed, bothered,
  nightmare, scared, afraid, allergic, allergy, lost, wants, job, life, world, area, somewhere, least

# A model's sentence is used only if it has no other words of its own than these, the domain's
# name and the words for the columns that it tells. None of them judges, counts or denies.
neutral: a, an, the, i, we, you, your, it, its, they, their, them, this, that, there, here, is, are, 's,
  'd, 'll, 'm, be, would, will, can, could, may, do, does, have, has, of, on, at, in, for, to, from,
  with, and, or, how, what, about, like, try, recommend, suggest, found, called, named, sure,
  certainly, course, okay, ok, please, me, our, find, located, reached, pick, up, interested,
  offer, choice, option, one
# It may add these to a price that has no `units`, as the replies that it learned from did.
measures: per, day, night, week, month, hour, person, ticket, each, pounds, gbp
