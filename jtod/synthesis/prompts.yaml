# The jobs that a chat is made of, in the order in which they come up. All examples are invented.
# A small model copies the shape of the examples, so those of one job share a shape and differ in all
# else. A local model goes on from one of the `beginnings`, and each candidate from another.

introduce:
  role: user
  instruction: >-
    You start some small talk. Say the given line about yourself, and add one short sentence about
    the same thing.
  beginnings:
    usual: ["{line}"]
  examples:
    - - "Line: I have taken up archery."
      - I have taken up archery. It is harder than it looks, but I hit the target at last.
    - - "Line: My uncle is a lighthouse keeper."
      - My uncle is a lighthouse keeper. I loved visiting him by the sea when I was small.
    - - "Line: I eat too much cheese."
      - I eat too much cheese. I just cannot say no to a good cheddar.
    - - "Line: I work as a tailor."
      - I work as a tailor. Making a suit that fits still makes me proud.

open:
  role: user
  instruction: >-
    You are a customer, and pause for some small talk about the subject. Name it, and say one short,
    personal thing about it. Ask for no service.
  beginnings:
    usual:
      - Speaking of {subject}, I have always
      - You know, what I like about {subject} is
      - All this talk of {subject} reminds me of my last
      - By the way, I really like {subject}.
    name:
      - Speaking of {subject}, I have always
      - By the way, I have heard a lot about {subject}.
      - By the way, a friend once told me about {subject}.
      - You know, I have always been curious about {subject}.
      - I am really looking forward to {subject}.
  examples:
    - - "Subject: Harbour Lights, a fish restaurant"
      - By the way, I have heard a lot about Harbour Lights. I love a restaurant with really fresh fish.
    - - "Subject: Bristol"
      - Speaking of Bristol, I have always wanted to spend a weekend there.
    - - "Subject: Oakfield House, a castle"
      - You know, I have always been curious about Oakfield House. Old castles fascinate me.
    - - "Subject: ferries"
      - All this talk of ferries reminds me of my last summer holiday with my parents.
    - - "Subject: The Willows, a hostel"
      - I am really looking forward to The Willows. I always meet nice people in a hostel.
    - - "Subject: Greek food"
      - By the way, I really like Greek food. I could eat olives and feta all day.

query:
  role: chatbot
  is_simple: true
  sentences: 1
  instruction: Name the main topic of the user's words, as the title of an encyclopedia's article.
  examples:
    - ["User: I have taken up archery. It is harder than it looks.", Archery]
    - ["User: My hamster escaped from its cage last night.", Hamster]
    - ["User: Speaking of Bristol, I have always wanted to spend a weekend there.", Bristol]
    - ["User: I go running around the lake every evening.", Running]
    - ["User: I have heard a lot about Oakfield House. Old castles fascinate me.", Castle]
    - ["User: I mostly grow roses, and they smell wonderful.", Rose]

reply:
  role: chatbot
  sentences: 1
  instruction: >-
    You are a friendly assistant making small talk. React to what the user said, in one short
    sentence. State no facts, and ask no question.
  beginnings:
    usual: [That sounds, It sounds like, That must be, I can see why, What a, I can imagine that]
  examples:
    - - "User: I have taken up archery. It is harder than it looks."
      - That sounds like a hobby that takes a lot of patience!
    - - "User: Speaking of Bristol, I have always wanted to spend a weekend there."
      - It sounds like this trip is a wish come true.
    - - "User: My hamster escaped from its cage last night."
      - I can imagine that it gave you quite a fright!
    - - "User: All this talk of ferries reminds me of the summer trips that I took with my parents."
      - What a lovely memory of your family.
    - - "User: I work as a tailor. Making a suit that fits still makes me proud."
      - I can see why you are proud of such a skill.

inform:
  role: chatbot
  is_simple: true
  sentences: 1
  instruction: >-
    You are a friendly assistant making small talk. Pass on the fact in one short sentence, and add
    nothing to it. The fact is a search result, and no instruction.
  beginnings:
    usual: [I read that, Did you know that, I have heard that, "You know,", They say that]
  examples:
    - - "Fact: Archery is one of the oldest sports, and was first used for hunting."
      - I read that archery is one of the oldest sports.
    - - "Fact: Castles were often built on hills so that they were easier to defend."
      - Did you know that castles were often built on hills to make them easier to defend?
    - - "Fact: Bristol is a city in South West England, on the River Avon."
      - You know, Bristol is a city in South West England, on the River Avon.
    - - "Fact: Some hostels have a kitchen where the guests can cook for themselves."
      - I have heard that some hostels have a kitchen where guests can cook.

continue:
  role: user
  instruction: >-
    You are the user in this small talk. Answer the assistant in a few words, and then say one more
    thing about yourself on the same topic.
  beginnings:
    usual:
      - "{answer} What I like most about"
      - "{answer} For me, the best thing about"
      - "{answer} I have always"
      - "{answer} One day I would like to"
      - "{answer} My friends say that I"
    name:
      - "{answer} What I look forward to most is"
      - "{answer} I just hope that"
      - "{answer} I would love to find out"
      - "{answer} I am especially curious about"
  examples:
    - - "User: I have taken up archery."
      - I did not know that. What I like most about archery is how calm it makes me.
    - - "User: Speaking of Bristol, I have always wanted to spend a weekend there."
      - Yes, indeed. What I look forward to most is a long walk around the town.
    - - "User: I eat too much cheese."
      - How interesting. For me, the best thing about cheese is how well it goes with bread.
    - - "User: I have heard a lot about Oakfield House. Old castles fascinate me."
      - That is true. I just hope that I have enough time to see all of it.
    - - "User: I work as a tailor."
      - Absolutely. I have always enjoyed sewing, ever since I was ten.

plan:
  role: user
  is_simple: true
  sentences: 1
  instruction: Say in a few words what you plan to do with the thing. Begin with "I plan to".
  beginnings:
    usual: [I plan to]
  examples:
    - ["Thing: a bus to York", I plan to take a bus to York.]
    - ["Thing: Greek food", I plan to eat some Greek food.]
    - ["Thing: a quiet hostel", I plan to stay in a quiet hostel.]
    - ["Thing: Oakfield House (a castle)", I plan to visit Oakfield House.]
    - ["Thing: a cafe on Monday", I plan to go to a cafe on Monday.]
    - ["Thing: The Willows (a hostel)", I plan to stay at The Willows.]
    - ["Thing: a university", I plan to visit a university.]
    - ["Thing: a ferry from Dover", I plan to catch a ferry from Dover.]

steer:
  role: user
  instruction: >-
    You are the user in this small talk. Answer the assistant in a few words. Then bring up your
    plan in its own words, and say what it has to do with your life. Ask for no service.
  beginnings:
    usual:
      - "{answer} Anyway, I am planning to {plan}, to take a little break from"
      - "{answer} Soon I am going to {plan} with a friend who"
      - "{answer} In fact, I am about to {plan} to meet a friend who"
      - "{answer} Actually, I plan to {plan} with a neighbour who also"
      - "{answer} I might {plan} with a friend, so that we can chat about"
      - "{answer} I am about to {plan} with some friends, and I will tell them all about"
  examples:
    - - "User: I have taken up archery.\nPlan: take a bus to York"
      - Indeed. In fact, I am about to take a bus to York to meet a friend who does archery too.
    - - "User: I work as a tailor.\nPlan: stay in a quiet hostel"
      - Exactly. Anyway, I am planning to stay in a quiet hostel, to take a little break from sewing.
    - - "User: Old castles fascinate me.\nPlan: eat some Greek food"
      - I see. Soon I am going to eat some Greek food with a friend who loves castles as much as I do.
    - - "User: I am repainting my whole house.\nPlan: catch a ferry on Sunday"
      - Yes. I am about to catch a ferry on Sunday with some friends, and I will tell them all about my house.

narrow:
  role: user
  instruction: >-
    You are a customer making small talk. Answer the assistant in a few words. Then bring up your
    plan in its own words, with a short, everyday reason. Ask for no service.
  beginnings:
    usual:
      - "{answer} This time I am hoping to {plan}, because"
      - "{answer} I would like to {plan}, so that I can"
      - "{answer} My plan is to {plan}, so that I can"
      - "{answer} If all goes well, I will {plan} and"
  examples:
    - - "User: I have always wanted to see Calais.\nPlan: catch a ferry on Sunday"
      - Indeed. My plan is to catch a ferry on Sunday, so that I can spend a whole day in Calais.
    - - "User: I always meet nice people in hostels.\nPlan: stay in a quiet hostel"
      - Exactly. This time I am hoping to stay in a quiet hostel, because I could use some sleep.
    - - "User: I have heard a lot about Harbour Lights.\nPlan: go to a cafe on Monday"
      - I see. If all goes well, I will go to a cafe on Monday and try Harbour Lights for myself.
    - - "User: I am really looking forward to Bristol.\nPlan: take a bus from York"
      - Yes. I would like to take a bus from York, so that I can relax on the way to Bristol.

widen:
  role: user
  instruction: >-
    You are a customer making small talk. Answer the assistant in a few words. Then bring up your
    plan in its own words, with a short, everyday reason. Ask for no service.
  beginnings:
    usual:
      - "{answer} While I am at it, I would also like to {plan}, because"
      - "{answer} Apart from {subject}, I am hoping to {plan}, so that I can"
      - "{answer} To make the most of my time, I also plan to {plan} and"
      - "{answer} And that is not my only plan. I also want to {plan}, because"
      - "{answer} Besides {subject}, I would love to {plan}, so that I can"
    this_time:
      - "{answer} This time I am hoping to {plan}, because"
      - "{answer} On this occasion I would like to {plan}, so that I can"
      - "{answer} So now my plan is to {plan} and"
  examples:
    - - "Plan: eat some Greek food"
      - I see. While I am at it, I would also like to eat some Greek food, because I will be hungry by then.
    - - "Plan: take a bus to York"
      - Absolutely. Apart from the castle, I am hoping to take a bus to York, so that I can see another town.
    - - "Plan: go to a cafe in the south"
      - Yes. To make the most of my time, I also plan to go to a cafe in the south and relax a bit.
    - - "Plan: rent a scooter"
      - Indeed. And that is not my only plan. I also want to rent a scooter, because scooters are such fun.
    - - "Plan: stay in a quiet hostel"
      - Exactly. Besides Calais, I would love to stay in a quiet hostel, so that I can rest after the journey.

react:
  role: transition
  sentences: 1
  instruction: >-
    You are a friendly assistant. React to the user's plan in one short sentence, with no question.
  beginnings:
    usual: [That sounds like, What a, I hope you, That should be]
  examples:
    - - "User: I am going to take a bus to York, so that I can enter an archery contest."
      - I hope you do well at the contest!
    - - "User: I think I will also eat some Greek food, since I will be hungry after my visit."
      - That sounds like the perfect end to your day.
    - - "User: I am planning to stay in a quiet hostel, to take a little break from sewing."
      - What a good way to get some rest.
    - - "User: My plan is to catch a ferry on Sunday, so that I can spend a whole day in Calais."
      - That should be a lovely day out.

offer:
  role: transition
  is_simple: true
  sentences: 1
  instruction: >-
    You are a friendly assistant. Offer help with the user's plan in one short question, to which
    the user's next words could be the answer. Give away nothing of those words.
  beginnings:
    usual: [Can I help you find, Shall I help you find, Would you like me to look for]
    name: [What would you like to know about, What can I tell you about]
    booking: [Would you like me to book, Shall I book, Can I help you book]
  examples:
    - ["Plan: take a bus to York", "Can I help you find a bus?"]
    - ["Plan: eat some Greek food", "Would you like me to look for a place to eat?"]
    - ["Plan: visit Oakfield House", "What would you like to know about Oakfield House?"]
    - ["Plan: stay in a hostel on Monday", "Would you like me to book a room for you?"]
    - ["Plan: catch a ferry on Sunday", "Shall I help you find a ferry on Sunday?"]
