# All invented. Each fact is a document.
facts:
  the old mill: The old mill was built by a family of bakers, and its wheel still turns on Sundays.
  the otters: The otters live under the north jetty, and they come out to fish at dusk.
  the lake: The lake is fed by cold springs, so it never freezes at its eastern end.
  the bell tower: The bell tower leans a little, because it stands on an old well.
  the herons: The herons nest in the tall pines, and they return every spring.
  the stone bridge: The stone bridge has no mortar, and its own weight holds it together.
  the bees: The bees feed on heather, which makes their honey dark and strong.
  the ferry: The ferry is pulled along a rope, and it carries people and bikes for free.
  the waterfall: The waterfall is loudest in autumn, when the rain comes off the moor.
  the bakery: The bakery is known for its rye bread, which is baked in a wood oven.
  the owls: The owls hunt over the meadow at night, and they sleep in the barn by day.
  the lighthouse: The lighthouse is painted green, and it now holds a small museum.
  the caves: The caves were dug by slate miners, and bats spend the winter in them.
  the market: The market is held on the village green, and farmers sell cheese and apples there.
  the deer: The deer graze near the ridge path, and they are shy of dogs.
  the lantern festival: The lantern festival marks the end of summer, and children float paper boats.
  the big oak: The big oak is older than the village, and weddings are held under it.
  the sauna: The sauna floats on a raft, and guests jump from it straight into the water.
  the ridge path: The ridge path is steep at first, but it ends with a view of the sea.
  the goats: The goats keep the grass short, and they like to steal hats.
  the observatory: The observatory opens on clear nights, and a volunteer shows the planets.
  the salt marsh: The salt marsh floods at high tide, so walkers should keep to the boards.
  the pottery: The pottery uses blue clay from the river, and visitors may try the wheel.
  the maze: The maze is grown from yew, and there is a fountain in its middle.
  the swans: The swans belong to nobody, but the warden counts them every week.
  the library: The library is in a railway carriage, and it lends maps as well as books.
  the weather: The weather changes quickly here, so a raincoat is always a good idea.
  the ruined chapel: The ruined chapel lost its roof in a storm, and ivy now covers the walls.
  the frogs: The frogs cross the lane in spring, and volunteers carry them over in buckets.
  the rose garden: The rose garden was planted by a sea captain, and it smells best after rain.
  the windmill: The windmill once pumped water from the fields, and now it grinds oats.
  the seals: The seals rest on the sandbank, and they are easiest to see at low tide.
  the playground: The playground is built from driftwood, and it has a slide shaped like a whale.
  the foxes: The foxes have a den behind the barn, and their cubs play there in May.
  the museum: The museum shows tools and boats from the valley, and entry is free.
  the hot spring: The hot spring smells of iron, and it stays warm all winter.
held_out: 6  # the last facts are asked about only outside the training split
questions:
  - Tell me about {thing}.
  - What do you know about {thing}?
  - I am curious about {thing}.
  - Can you tell me something about {thing}?
  - What is special about {thing}?
  - By the way, what can you tell me about {thing}?
  - I heard about {thing}. What is the story?
  - Do you know anything about {thing}?
  - I would love to learn about {thing}.
unknown: [the moon, football, the king of France, black holes, pizza, the stock market, jazz, chess, ancient Rome, computers]
not_found: Sorry, I found nothing about that.
small_talk:
  - [[Hello!, Hi there., "Good morning!", Hey.], "Hello! It is nice to meet you."]
  - [["How are you?", "How is your day going?", "How are you doing today?"], "I am very well, thank you. How are you?"]
  - [["Who are you?", "Are you a robot?", "What can you do?"], "I am the park's bot. I rent out bikes and cabins, and I like to chat."]
  - [[I love being outdoors., I really enjoy nature., I like long walks., My hobby is hiking.], "Me too! The park is a lovely place for that."]
  - [[I am so tired., It has been a long week., I really need a holiday., Work is stressful.], "That sounds hard. A few days in the park will do you good."]
  - [[That is interesting!, "Wow, I did not know that.", How nice!, That sounds lovely.], "I think so too! Ask me anything else."]
  - [[My kids are excited., We are coming with our dog., My sister is joining me.], "How nice! I hope you all have a great time."]
