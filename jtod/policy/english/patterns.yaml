# Regular expressions, in groups. Line breaks and indents are no part of them.
#   phrases    match as whole words, and a phrase must stand before any with which it begins
#   verbatim   match as they are
#   parts      stand in the others as @name
reading:
  phrases:
    # Of a whole normalised message, beside a reader's labels.
    starts_afresh: |
      (?:never ?mind|forget (?:that|it|those|them|all that)|scrap that)
      (?= [,.!-]| (?:show|i|what|do|any|just)\b)
      |something (?:completely|totally|entirely) different|different (?:question|search|idea)
    of_all_rows: |
      how many .*\b(?:in total|altogether|in all|overall)|(?<=st )(?:\w+ )?(?:overall|of all(?! of| th))
    may_restart: |
      (?:re)?start\w*|reset|again|afresh|fresh|clear|scratch|scrap|forget|ignore|remove|drop|begin\w*
      |new search|never ?mind|overall|of all|whole|of everything|any kind|wipe|back to
    similar: |
      similar|(?:something|anything|one|ones|more|others|else) like (?:that|this|it)
      |same (?:kind of |sort of )?thing|same ,? ?but|along those lines|like (?:that|this|it) ,? ?but
    like: |
      (?:something|anything|one|ones|more|others|else) like
    elliptical: |
      (?:which|what|who|any|anything|anyone)\b[^,.?]*\b(?:do|does|are|is|have|has|can)
      (?: then| though| instead)?(?= [?.,]|$)
    same_question: |
      ^(?:(?:ok|okay|so|right|hmm) (?:, )?)?(?:and|what about|how about|same for)
    of_the_last: |
      of (?:the|those|these|all) (three|four|3|4)
    range: |
      range|on average|in general|typically
    utmost: |
      as possible|the better|as you can
    forbidding: |
      (?:ca|must|should) (?:n't|nt|not)|can not|mustnt|shouldnt|do (?:n't|nt|not) have(?! to)
    what_is: |
      what (?:is|'s|s) (?:the|its)
    counting: |
      ^(?:\w+ (?:, )?)?how many
    acceptable: |
      (?:is|are|'s) (?:fine|ok|okay|alright|no problem)|do n't mind

    # Of a booking's details, as they were typed.
    weeks: |
      (?<!\bin )(?P<count>an?|one|two|three|four|\d|a couple of) (?P<unit>weeks?|fortnights?)
      (?! (?:on|after|today|tomorrow|ago|later|\w+day)\b)
    one_night: |
      (?<!\bin )(?:a|just the one|a single) (?:night|day)(?! (?:on|after|from|before|out)\b)|overnight
    a_couple: |
      (?<!\bin )a couple(?: of)?(?= (?:nights|days|tickets|people|seats)\b)
    days_after_a_day: |
      (?<=, )(?:\d+|two|three|four|five|six) days
    and_a_half: |
      (?:an|one) hour and a half
    one_person: |
      (?:just|only) (?:for )?(?:me|myself)(?! and)|on my own|by myself|just the one(?! \w)
    two_people: |
      (?:me|myself) and my \w+(?! and|,? \w+ and|, my)(?<!s)(?<!children)(?<!family)|both of us

    # The name of a yes-or-no column that follows "is", as "dog friendly" does.
    adjective: |
      ^(?:(?:good|suitable|safe|open|in|on|for|near|accepting|taking) .*
      |(?:.* )?\w{2,}(?:ed|ble|an|ive|ic|ful|al|proof|less|ous))$

# For a model that writes whole replies, and so does not say what the user is doing.
intents:
  phrases:
    greet: ^(?:hi|hello|hey|good (?:morning|afternoon|evening))
    help: what can you do|^help
    thank: thanks?|cheers
    bye: |
      (?:good ?)?bye|that(?: is| 's| will be) (?:all|everything)
    list: list|show (?:me )?(?:them|all)
    describe: tell me (?:more )?about
questions:
  phrases:
    asking: |
      what|which|where|when|how|tell|give|send|know|(?:need|get|have|like|want) (?:the|its|their)
  verbatim:
    no_column: (?:reference|confirmation|booking) number|number of|my name
