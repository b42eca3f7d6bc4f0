# How users ask about what they were shown, and pick from it. grammar.py describes the notation.
question: |
  (do they both|do both|does either|does each one) (have|come with) (a |){asked}?
  (are they all|are all of them|are those|are both|are they) {guessed}?<list>
  (and|what about|how about) (for |with ||){entity}(,|:) (what's the|what is its|same question for the|) {asked}?
  (i wonder|any idea|can you say|i'd love to know|not sure|do you happen to know) (what|which) {asked} (it is|it has|that is|{entity} has)
  10* {ask}(?|?|)
  3* {tell_me} the {asked}( of {it}| for {it}| please|||)(?|)
  3* (what is|what's|whats|and) (the|its|their) {asked}( of {it}| for {it}| on {it}| again||||)(?|)
  3* ({tell_me}|what is|what's|what are) (the|its) {asked}(,| and| and the| and its|, the) {asked}( and {asked}||||)( of {it}||)(?|)
  2* {ask}(?|,| and|? and|? also,|, and) {ask}?
  2* (and |what about the |how about its |and the |||){asked}(?|?| please|)
  {asked}( and|,) {asked}(?| please)
  ({tell_me}|do you know|i wonder|i was wondering|just checking,|remind me,|quick question:|one more thing,|before i decide,|before i book,) {ask}?
  (what is|what's|{tell_me}) {entity}'s {asked}?
  {entity}(,|:| -|) {asked}?
  2* (what are|{tell_me}) (their|the) {asked}( of each| for all of them| of those| for each one| of these)?<list>
  (how about|what about|and) {entity}(,|?) {ask}?
tell_me: |
  (can|could|would) you (tell me|give me|let me know|send me|confirm|check|share|remind me of)
  (tell me|give me|i need|i'd like|i want to know|i'd like to know|please give me|let me have|i need to know|do you know|do you have)
  (can|could|may) i (have|get|ask|know)
it: |
  8* it
  3* (that one|this one|that|this)
  (the|that|this) [topic:$noun]
  (he|she|they)
  6* {entity}
entity: |
  7* (the |)[entity:$name]
  2* (the |)[entity:$part]( one||)
  (the [topic:$noun] (called |named |)[entity:$name]|the [entity:$name] [topic:$noun])
  2* (the |)[entity:$fake]
  4* the [entity:$place]( one| one| [topic:$noun]| option||)
  ((number|option|no.|#) [entity:(1|2|3|4|two|three)])
  the [entity:(other|previous|earlier)] one
  3* (the|that) {described}
described.text: |
  3* [entity:$shown] (one|[topic:$noun])
  2* [entity:$shown]
  one (in|from|with|by|on|at) (the |)[entity:$shown]
  [entity:$shown $other_shown]
described.year: "[entity:$shown] one"
asked.any: "[ask:$label]"
asked.foreign: "[ask:($aspect|$aspect|$thing)]"
ask.any: |
  [ask:$asks] (from|to|for|until) the $label
  [ask:$asks] (can i|do i|could we|will i) (have it|get it|start|move in|go|come|use it)
  [ask:$asks] (is {it}|is {it} exactly|would {it} be|has {it} been going|has {it} gone|was {it}|is {it} roughly)
  (do you know|is there any information on|anything on|can you check) (the|its) [ask:$label]
  3* (what|what's|what is) (the|its) [ask:$label]( of {it}||)
  what [ask:$label] (is {it}|does {it} have|has {it} got)
  (what's|what is|how's|how is|how are) the [ask:$label]( like| on {it}| for {it}| there|)
  (when's|when is|where's|where is|who's|who is|which is) (the|its) [ask:$label]
  (what|which) [ask:$labels] (does (he|she|it) (work|do|have|cover|use|need)|is {it} good for)
  (what|who|where|when) does {it} [ask:$verb]( in| with|||)
  (is there|does {it} have|are there any) (a |an ||)[ask:$label]( left| at all||)
ask.text: |
  4* (what|which) [ask:$label] (is {it}|is {it} in|does {it} have|would that be|does {it} use|is {it} on|does {it} come in|is {it} for|does {it} teach)
  what (kind|type|sort) of [ask:$label] (is {it}|does {it} have|does {it} take)
  6* is {it} (a |an |in |in the |on |from |for |by the |at |really ||||)[ask:$value]( one||||)
  is {it} (a |in ||)[ask:$value] or (a |)[ask:$value2]
  ({it} is|that's|so it's|it's) (a |in ||)[ask:$value](, right|, isn't it|, correct|, yes)
  (does {it} (do|use|run on|teach|cover|take)|isn't {it}) [ask:$value]
ask.list: |
  6* (does {it} have|has {it} got|does {it} come with|does {it} include|is there|do i get|does {it} offer|will {it} have|does {it} speak|does {it} contain|do i need) (a |any |||)[ask:$value]( in it| with it| too|||||)
  (is|are) (a |the ||)[ask:$value] (included|fitted|provided|available|standard)( with {it}||)
  does {it} have [ask:$value] (and|or) [ask:$value2]
  3* (what|which) [ask:$label] (does {it} have|has {it} got|are included|are there|come with {it}|does {it} speak|do i need|is needed)
  2* (does {it} (go|work|come) (in|with|on) (a |the |)|is {it} (in|good for|ok for|good with|available in|suitable for) (a |the ||)|can i (get|use|see) )[ask:$value]
  is {it} [ask:$value](-| )free
ask.features: what (does {it} [ask:come with]|is [ask:included]|[ask:extras] does {it} have)
ask.flag: |
  6* (does {it} have|has {it} got|is there|is {it}|is {it}|does {it} allow|does {it} offer|does {it} take|do they have|do they do|is {it} good with|is {it} ok for|has {it} been|does {it} do) (a |any ||||)[ask:$label]
  2* (is|are) [ask:$label] (allowed|included|available|provided|possible|ok|welcome)( there| at {it}| with {it}||)
  (can i|can we|could i) (bring|take|use|get|do it|have) (my |a |the |our |)[ask:$label]( there||)
  (is {it}|are they) (alright|fine|safe|suitable|ok|any good) (with|for|around) [ask:$label]
  (can {it} be|is {it} still|is {it} taking|does {it} come|will {it} take my|can i get {it}) [ask:$label]
  (can you|do you|will you|could they) [ask:$verb]( {it}||)
ask.number: |
  5* how (many|much) [ask:$units] (does {it} have|has {it} got|are there|is {it}|has {it} done|does {it} take|are in {it}|on {it}|)
  (does {it} have|has {it} got|is {it}) ((more than|over|at least|under|less than) |)[ask:$n $units]
  (is|how high is|how good is|how is) (the|its) [ask:$label]( high| low| ok| good||)
ask.price: |
  7* [ask:how much] (is {it}|does {it} cost|for {it}|would {it} be|is {it} going for|are you asking for {it}|do you want for {it}|will {it} cost me|does {it} charge|is {it} per day|is {it} a night|would i pay|to rent {it}|)
  3* what (does|would|will) {it} [ask:(cost|charge)]( me| per day| to hire||)
  what (do|would|will) i [ask:pay]( for {it}|)
  [ask:how much] (are they|do they cost|are those|is each one|does each cost)<list>
  is {it} [ask:(free|expensive|cheap)]
  is {it} (under|over|less than|within) [ask:$n]
  [ask:how much] (is|are|for|does it cost for) {thing}<search>
  (what|how much) would [detail:$count (nights|days|tickets|people)] [ask:cost]
ask.capacity: |
  3* how many ([ask:people] (does {it}|can {it}|will {it}) (sleep|seat|take|fit|hold)|(does|can) {it} [ask:(sleep|seat|fit|hold)])
  (does|can|will|would) {it} [ask:(sleep|fit|seat|hold) $n( people| of us|)]
  is {it} (good|ok|big enough|suitable|any good) for [ask:$n( people|)]
  [ask:how many] (can (play|go|come|join|stay)|does {it} (feed|serve|take))
ask.place: |
  5* [ask:where] (is {it}|is {it} located|is {it} based|can i find {it}|do i pick {it} up|do i collect {it}|is {it} held|does {it} take place|exactly is {it}|is {it} from|do i go|can i see {it})
  [ask:whereabouts] is {it}
ask.address: "[ask:where] (is {it}|can i find {it}|exactly is {it})"
ask.phone: |
  (how (do|can) i|can i|is there a way to|who do i) [ask:(call|contact|reach|ring|phone)] ({it}|them)
  (is there|do you have|have they got|what's) (a|their) [ask:(number|phone number|contact number)]( i can call| for {it}||)
ask.person: "[ask:who] (teaches|runs|leads|wrote|takes|is behind|is in charge of|gives) {it}"
ask.brand: "[ask:who makes] {it}"
ask.year: |
  2* [ask:how old] is {it}
  [ask:when] was {it} (made|built|released|registered|published)
  what [ask:year] (is {it}|was {it} made|is {it} from)
ask.age: "[ask:how old] is {it}"
ask.duration: "[ask:how long] (is {it}|does {it} take|does {it} last|does {it} go on for|will {it} be)"
ask.weight: (how much|what) does {it} [ask:weigh]
ask.day: ([ask:when]|(what|which) [ask:day]) (is {it}|is {it} on|does {it} run|does {it} start|is {it} available)
ask.time: |
  2* ([ask:when]|[ask:what time]) (is {it}|is {it} on|would that be)
  2* (when|what time) does {it} [ask:$verb]
  is {it} in the [ask:$period]
ask.date: ([ask:when]|what [ask:date]) (is {it}|does {it} start|is {it} available|can {it} start|is {it} on)
ask.graded: |
  3* [ask:how $adj] is {it}
  is {it} (very |quite |||)[ask:$adj]
  is {it} (too |that |really ||)[ask:$adj]( to do| to use| for a $relative| going||)
  [ask:how $adj] is {it} (actually|exactly|really|though|roughly)
ask.foreign: |
  (what time|when) (is|do you|can i|does it) [ask:(check in|check out|breakfast|open|close|the deadline|the last entry)]
  (are you|is the (shop|office|place)) [ask:(open on sundays|open late|open today|hiring|insured|licensed)]
  (has {it} (ever |)(been|had)|was {it} ever) (in an |a |any ||)[ask:(accident|crashed|recalled|problems|damage|complaints|repairs|previous owners|awards)]
  (who|what) (was|is) the [ask:(previous owner|manufacturer|designer|insurer|cleaner|chef)]
  5* (does {it} have|has {it} got|does {it} come with|is there|does {it} include|do i get|will i need|do you provide|do i have to bring|do they have) (a |an |any ||)[ask:($thing|$thing|$aspect)]
  3* (is|are) (a |the |||)[ask:($thing|$things)] (included|provided|allowed|available|extra|required|free)
  4* (is {it}|is {it} very|has {it} been|is {it} still) [ask:$quality]
  3* (what|what's|what is|how is|how about|what about) (the|its|your) [ask:$aspect]( like||)
  how many [ask:$things] (does {it} have|are there|has {it} had)
  how [ask:$quality] is {it}
  4* (can i|could we|is it possible to|am i allowed to|do you|will you|does {it}|do i have to|how do i|when can i|where do i) [ask:$deed]
  2* (do you (offer|do|accept|take|give|charge for)|is there any|what about|are there any) [ask:$aspect]
  (what are|when are|where is|what is|who is) your [ask:$aspect]
  is {it} [ask:(available|still available|free|in stock)] (on |this |for |)[detail:$day]
  2* (who|when was {it}|where was {it}|why was {it}) [ask:(designed|painted|founded|invented|donated|translated|tested|grown|imported|repaired)]( {it}|)
  2* (how often do i|how do i|how would i|where can i|when should i|do i need to) [ask:$pursuit]( {it}||)
  2* (is {it}|is {it} a|is {it} any good for|is {it} ok for|does {it} do|is {it} suitable for) [ask:($thing|$pursuit)]
  (are there|any|is there a|has {it} got any) [ask:$things]( there| on {it}| nearby|)
  (what's|how's) the [ask:$thing] like
describe: |
  (why that one|why do you recommend {it}|what's special about {it}|what's good about {it}|is {it} any good|sell it to me|what else should i know|anything else i should know about {it})?
  4* (tell me|can you tell me|i'd like to know|i want to hear|could you say|let me know) (more|a bit more|everything|something|all|) about {it}
  3* (tell me more|more details|more info|details|more information|go on|what's it like|describe it|give me the details|what else can you tell me|what do you know about it|full details|can you elaborate|what are the specs|give me the rundown|say that again|can you repeat that|what was that again|which one was that|what's it called)( please|?||)
  2* (details|info|information|more details|more info|the specs|the full details) (on|of|for|about) {it}( please|)
  2* (what (is|'s) {it} like|describe {it}|what can you tell me about {it}|what do you know about {it}|who is {entity}|what is {entity})(?|)
  2* (tell me about|what about this|info on) [entity:$name]
pick: |
  (and|and what of) [entity:($name|$part)]?
  3* {want} (the [topic:$noun] |the [topic:$noun] called |the |||)[entity:($name|$name|$name|$fake)]
  4* {entity}(| please|?| then| sounds {good}| looks {good}| looks interesting| i think)
  3* (what about|how about|and|show me|let me see|let's look at|i like|i prefer|i'm interested in|i like the sound of|go back to|back to|let's go with|i meant|can i see|i'm curious about) {entity}(?|)
  3* (do you have|have you got|is there|do you still have|i'm looking for|i saw|a friend recommended|i heard about|i'm calling about|can you find|look up) (the |one called |a [topic:$noun] called |something named ||)[entity:($name|$name|$name|$fake)]( on your website| online||||)(?|)
  is (the |)[entity:($name|$name|$fake)] (available|still there|still for sale|on your list|one of yours)?
  (no|not that one|sorry|actually)(,|) {entity}
  (not|anything but|i don't want|something other than|any except) (the |)[not:$name]
  2* (and|what about|how about) (the |)[entity:($name|$part)]( version| one| model| then||)?
  (got|got the|have you got|do you have the|is there a) [entity:($name|$part)]?
compare: |
  4* (compare|can you compare|please compare|i'd like to compare|help me choose between|i can't decide between|i'm torn between) {entity} (and|with|to|or) {entity}
  3* (what's|what is|what are|tell me) the (difference|differences) between {entity} and {entity}?
  2* {entity} (vs|versus|vs.|or|compared to|against) {entity}(?|)
  how (does {it} compare (to|with) {entity}|do {entity} and {entity} (compare|differ)|is {it} different from {entity})?
  3* (compare them|compare those|compare the two|how do they compare|what's the difference|how do they differ|what is the difference between them|can you compare these|compare both|put them side by side|which is better|which one should i pick)(?|)
  compare the [entity:(first|last|top) (two|three|2|3)]
  7* {rival}
  compare (the |their |){asked}( of {entity} and {entity}|)
rival.graded: |
  4* (which|which one|who|which of them|which of the two|which of those|which of these) (is|'s) (the |||)[prefer:$adjer]?
  3* (which|which one|what) is [prefer:$adjer](,|:|) {entity} or {entity}?
  2* is {it} [prefer:$adjer] than {entity}?
  2* (which of (those|these|the two|the three|them)|of those, which|out of these, which one) is (the |)[prefer:$adjest]?
  (of|between|out of) {entity} and {entity}, which is [prefer:($adjer|$adjest)]?
  (which|who) is (the |)[prefer:$adjest] of the (two|three|four)?
rival.number: |
  3* (which|which one|which of them|which of the two|who) has (the |a |||)[prefer:(more|fewer|less|lower|higher|better) $label](, {entity} or {entity}||)?
  does {it} have [prefer:(more|fewer|less|a lower|a higher) $label] than {entity}?
rival.price: (which|which one|which of them) [prefer:costs (less|more)](, {entity} or {entity}|)?
several: |
  (tell me about|show me|what about|i'm interested in|i like|details of|i'm looking at) {entity} and {entity}<describe>
  (what is|what's|what are|{tell_me}) the {asked} (of|for) {entity} and {entity}?<ask>
list: |
  5* (list them|list them all|show me all of them|show them all|show me|can i see them|what are they|which ones|name them|give me the list|show me the list|let me see them all|what are my options|what are the options|show all|list|which are those|can you list those|show me everything|what are they called|i'd like to see all of them|all of them|show me what you have|what have you got|what's available|what do you have|what's on offer|list all the matches|give me a few options|show me both|what are the three)( please|?|?|)
  3* (list|show me|show|can you list|give me a list of|i'd like to see|name|let me see|can i see|display) (all|all the|all your|all of the|every|the|your|a few|some) ({heads}|{pre} {heads}|{heads} {post}|{nominals}|{nominals} {post})<search>
  3* (what|which) ({heads}|{pre} {heads}|{nominals}) (do you have|are there|have you got|are available|do you offer|do you sell|can i choose from)( {post}||)?<search>
  what (do you have|have you got|is there|is available|'s on|can i get|is on) {post}?<search>
  (what's|what is) (on|happening|available|coming up|open|there|going on) {post}?<search>
count: |
  4* how many ({heads}|{pre} {heads}|{nominals}) (do you have|are there|have you got|are available|are on the list|)( {post}| in total| altogether|||)?<search>
  2* how many( of them| of those| {heads}|) {predicate}?<search>
  (how many are there|how many is that|how many match|how many did you find|how many do you have|how many in total|how many options are there)?
  how many {heads} (have you got|do you have|are there) {measured}?<search>
more: |
  5* (another|another one|a different one|next|next one|the next one|one more|something else|show me another|give me another one|got another|is there another|any other|try another|can i see a different one|another option|different one|next please|skip that one|suggest something else|do you have another one|anything different|is there an alternative|what's the next one)( please|?||)
  3* (i don't like (it|that one|that|this one)|not that one|not for me|i'm not keen on that one|that's not what i had in mind|i've had that one before|no, not that|nah, not that one|that won't do|i don't want that one)(|, {another}|. {another})
  2* ({have_you}|{want}) (another|a different|some other) ({head}|{pre} {head}|one {post})(?|)
  6* (what else|what else have you got|what else do you have|what else is there|anything else|any others|show me more|more|more options|are there any more|any alternatives|what are the others|show me the rest|and the others|what other options are there|see more|keep going|is that all|is that all you have|is that the only one|any more like that|what about the rest|others|next page|give me some more|anything similar)( please|?|?|)<list>
  2* (any|are there any|what|which|show me|do you have any) (other|more) ({heads}|{nominals}|{pre} {heads})( do you have| are there||)?<list>
  (anything|something|any others|what else is) (similar|like that|like it|along those lines|like {entity})(?|)
another: (anything else?|what else is there?|show me another|got another?|next|something else please)
choices.any: |
  (what|which) other [values:$labels] (do you have|are there|are available)?
  (in |on |for |from )(what|which) [values:$labels] (do you have|are there) [topic:$nouns]?
  (what|which) [values:$labels] do you have [topic:$nouns] (in|for|from|on)?
  5* (what|which) [values:$labels] (do you have|are there|are available|have you got|do you offer|can i choose from|do you cover|do you stock|do they come in|can i pick|exist|do you do)?
  2* (list|show me|tell me|name|can you list|give me) (the|all the|your|all|the available|the different) [values:$labels]
  (what are|which are) (the|my|your) (options|choices) (for|of|in) [values:$label]?
  (what are|tell me) (the|your) (different |available |possible |)[values:$labels]?
  2* (what|which) [values:$labels] of [topic:($noun|$nouns)] (do you have|are there|can i get|do you offer)?
  (what|which) [values:$labels] (do|are) (the|your) ([topic:$nouns]|{nominals}) (come in|in|have|available in)?
  (available [values:$labels]|[values:$labels] available)(?|)
choices.number: |
  (what's|what is) the (average|typical|usual) [values:$label]( of your [topic:$nouns]|)?
  3* (what's|what is|tell me) (the|your) ([values:$label] range|range of [values:$labels])( for [topic:$nouns]| of your [topic:$nouns]||)?
  what (sort of|kind of|range of) [values:$labels] (do you have|are we talking about|can i expect)?
choices.price: |
  [values:how much] (are|do) (your|the) [topic:$nouns]( usually| roughly| cost| in general|)?
  what (are your|are the) [values:(prices|rates|fees)]( like|)?
choices.place: "[values:where] (are your [topic:$nouns]|do you have [topic:$nouns]|do you operate)?"
choices.foreign: (what|which) [values:$things] (do you have|are there|do you offer)?
guessed.text: |
  [ask:$value]
guessed.flag: |
  [ask:$label]
ask.age_limit: |
  (is {it} (ok|suitable|alright) for [ask:(kids|children|a $count year old)]|[ask:how old] do you have to be|what [ask:age] is {it} for)
ask.distance: |
  [ask:how far] (is {it} from|from|to|is) the [ask:$label]
