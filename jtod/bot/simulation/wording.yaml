# What the simulated user says. These sentences measure a bot, so none may go into its training.
# {wants} is one or more phrases from `conditions`, and {thing} is a noun with any adjective.

hello: ["", "", "", "Morning! ", "Hiya. ", "Good afternoon. ", "Hello there. ", "Right then. "]
next_goal: ["One further matter. ", "Separate question: ", "While I have you: ", "Next thing. "]
open:
  - "I'm on the hunt for {a_thing} {wants}."
  - "Would you happen to have {a_thing} {wants}?"
  - "Could you dig out {a_thing} {wants} for me?"
  - "What I need is {a_thing} {wants}."
  - "I was hoping to track down {a_thing} {wants}."
  - "Please point me to {a_thing} {wants}."
  - "Is there by any chance {a_thing} {wants}?"
  - "{a_thing} {wants}, if you have one."
open_by_name:
  - "A friend mentioned {a_noun} called {name}. Do you list it?"
  - "I've heard good things about {name}. Is that {noun} on your list?"
  - "Please pull up the {noun} named {name}."
add:
  - "It also has to be one {wants}."
  - "Narrow that down to one {wants}, please."
  - "I should add that I need one {wants}."
  - "And make it one {wants}."
answer:
  - "One {wants}, ideally."
  - "Let's say one {wants}."
  - "I'd go for one {wants}."
indifferent:
  - "The {label} makes no odds to me. Any will do."
  - "I don't mind about the {label}. Which {noun} would you suggest?"
change:
  - "On reflection, make that one {wants} instead."
  - "Sorry, I've had a rethink: I want one {wants} instead."
correct:
  - "That isn't what I asked for. I need {a_noun} {wants}."
  - "No, it has to be {a_noun} {wants}."
  - "Let me repeat that: {a_noun} {wants}."
suggest:
  - "Which {noun} would you suggest? Give me its {key}."
  - "Just choose one for me and tell me its {key}."
  - "Could you recommend one of them?"
another:
  - "That one doesn't appeal. Is there a different one?"
  - "Hmm, could I see another one?"
order:
  - "Of those, which is {best}?"
  - "I'd like whichever is {best}."
  - "Give me {best}, then."
best:
  lowest: ["the one with the lowest {label}", "the one with the smallest {label}"]
  highest: ["the one with the highest {label}", "the one with the greatest {label}"]
  lowest price: ["the cheapest", "the least expensive one", "the one with the lowest {label}"]
  highest price: ["the most expensive one", "the one with the highest {label}"]
  lowest count: ["the one with the fewest {label}"]
  highest count: ["the one with the most {label}"]
  lowest moment: ["the one with the earliest {label}"]
  highest moment: ["the one with the latest {label}"]
pick: ["{name} sounds promising.", "I'll go with {name}.", "Let's take {name}."]
request:
  - "Could you tell me the {labels} of {it}?"
  - "What would the {labels} be for {it}?"
  - "I'd need to know the {labels} of {it}."
  - "Before I decide, give me the {labels} for {it}, please."
request_price: ["How much would {it} set me back?", "And what does {it} cost?"]
request_count: ["How many {labels} has {it} got?"]
request_truth: ["Does {it} come with {labels}?", "Is {labels} available with {it}?"]
book:
  - "Lovely, please book {it} {details}."
  - "I'd like to reserve {it} {details}, if I may."
  - "Could you put a booking through for {it} {details}?"
  - "Go ahead and book {it} {details}."
book_service:
  - "Please book me {a_noun} {details}."
  - "I'll be needing {a_noun} {details}."
give: ["That would be {details}.", "Make the booking {details}.", "Book it {details}, please."]
agree:
  - "Yes, that's all correct."
  - "Yes please, go ahead."
  - "Yes, that is exactly right."
  - "That's right, please book it."
  - "Correct, go ahead."
amend: ["No, that's not right. It should be {details}.", "No, I asked for it {details}."]
drop: ["I don't care about the {label}.", "The {label} doesn't matter."]
rethink: ["No, wait. Make it {details} instead.", "Sorry, no: my plans changed. Book it {details}."]
refuse: ["No, don't book that.", "No, please do not book that one."]
ask_reference: ["Did that booking go through? What is my reference?"]
bye: ["That covers it, thanks. Bye now.", "Much obliged, that's everything. Goodbye."]

# By the kind of column, and then the operator. `strictly` is for a bound that no cell equals.
conditions:
  text:
    is: ["where the {label} is {value}", "with {value} as the {label}", "whose {label} is {value}"]
    is not:
      - "where the {label} is not {value}"
      - "with any {label} except {value}"
      - "whose {label} is anything other than {value}"
  list:
    is: ["with {value}", "that has {value}", "with {value} among the {label}"]
  yes_no:
    "yes": ["with {label}", "that offers {label}"]
    "no": ["without {label}", "with no {label}"]
  count:
    is: ["with exactly {value} {label}"]
    bare: ["with {value} {label}"]
    at least: ["with at least {value} {label}", "with {value} {label} or more"]
    at most: ["with at most {value} {label}", "with no more than {value} {label}"]
    strictly at least: ["with more than {value} {label}"]
    strictly at most: ["with fewer than {value} {label}"]
    between: ["with between {value} and {second} {label}"]
  price:
    is: ["costing exactly {value}"]
    at least: ["costing at least {value}", "with {a_label} of {value} or more"]
    at most: ["costing no more than {value}", "priced at {value} or less", "with {a_label} of up to {value}"]
    strictly at least: ["costing over {value}"]
    strictly at most: ["costing under {value}", "priced below {value}"]
    between: ["costing between {value} and {second}", "priced from {value} to {second}"]
  number:
    is: ["where the {label} is exactly {value}"]
    at least: ["with {a_label} of at least {value}", "where the {label} is {value} or more"]
    at most: ["with {a_label} of at most {value}", "where the {label} is no more than {value}"]
    strictly at least: ["with the {label} above {value}"]
    strictly at most: ["with the {label} under {value}"]
    between: ["with the {label} between {value} and {second}"]
  moment:
    is: ["where the {label} is exactly {value}"]
    at least: ["with the {label} no earlier than {value}", "where the {label} is {value} or later"]
    at most: ["with the {label} no later than {value}", "where the {label} is {value} or earlier"]
    strictly at least: ["with the {label} after {value}"]
    strictly at most: ["with the {label} before {value}"]
    between: ["with the {label} between {value} and {second}"]

# By slot, or else by type if no other detail has it, or else `other`.
details:
  people: ["for {value} people"]
  nights: ["for {value} nights"]
  stay: ["for {value} nights"]
  departure: ["from {value}"]
  destination: ["to {value}"]
  leave: ["leaving after {value}", "leaving at {value}"]
  arrive: ["arriving by {value}"]
  date: ["for {value}", "on {value}"]
  time: ["at {value}"]
  other: ["with {value} as the {label}"]

# MultiWOZ's slots, as visitors to a town speak of them. "hotel" is a type, so it is no noun here.
multiwoz:
  nouns: {hotel: place to stay}
  labels: {time: travel time, attraction price: entrance fee, id: train ID, car: car type}
  conditions:
    area: ["in the {value}", "in the {value} of town"]
    pricerange: ["in the {value} price range"]
    food: ["serving {value} food", "with {value} food"]
    stars: ["with {value} stars", "with a {value} star rating"]
    parking: ["with free parking"]
    internet: ["with free wifi", "that includes internet"]
    type: ["of the {value} type", "that is {a_value}"]
    departure: ["from {value}", "departing from {value}"]
    destination: ["to {value}", "going to {value}"]
    day: ["on {value}"]
    leave: ["leaving after {value}"]
    arrive: ["arriving by {value}"]
