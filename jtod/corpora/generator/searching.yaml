# How users search. grammar.py describes the notation.
search: |
  3* {situation}(,|.| and| so| -) ({want} {thing}|{have_you} {things}?|what (do you have|would you suggest|can you offer|have you got)?|{clause}|can you help?)
  2* {situation}
  {want} {thing}(.|,) {clause}(.|,| and) {clause}
  (what|which) {head} (would you recommend|do you suggest|would be best|is good|would suit me|should i get|works) {post}?
  (what|which) {head} (would you recommend|should i go for) if {clause}?
  (anything|something|any|got anything|what's there|what's good|options|ideas|suggestions|recommendations) {post}(?|)
  (can i|can we|is it possible to|where can i|could i|may i) (get|do|find|rent|learn|have|try|stay in|go for) {thing}?
  (is|are) (there |)(anything|any of them|anyone|anybody|something) (available |left |going |on |free |){post}?
  (anyone|someone|somebody|anybody) (who|that) {predicate}(?|)
  9* {want} {thing}(.||)
  7* {have_you} {things}(?|?|)
  4* {want} {thing}(,|.| and| but|, and|) {clause}
  2* {have_you} {things}? {clause}
  3* {bare}(| please|?|.)
  3* {bare}(,| | and|,) {bare}(| please|?)
  {bare}(,|) {bare}(,|) {bare}
  {pre} {head} {post}(| please|?)
  {pre} {heads}(| please|?| {post})
  {heads} {post}(| please|?)
  2* {thing}(, please| please|||?| would be {good}| if you have one| if possible| will do| is what i am after| sounds {good})
  2* {clause}
  {clause}(,| and|.| but) {clause}
  {clause}(,|.| so| -) {have_you} {things}?
  {clause}(,|.) (what do you have|what have you got|what would you suggest|any ideas|what can you offer|anything|what are my options)?
  3* (which|what) {heads} {predicate}?
  (which|what) (one|of them|of your {heads}|{head}) {predicate}?
  (are any|do any|is any|does any) (of them|of those|of these|of the {heads}|{heads}|) {predicate}?
  (who|what) {predicate}?
  {want} {thing}(,| -|.) (ideally|preferably|maybe|if possible|hopefully|and|but) {tail}
  {want} {pre} or {pre} {head}
  2* ({want} |{have_you} |||)(something|anything|one|{a} {head}|{heads}|{pre} {heads}) {measured}( {post}||)(?||)
  (i've got|i have|we've only got|we have|i've only) {allowance}( and {allowance}|)(,|.) what (can i|can we|could i) (get|do|have|play|see|eat)?
  {pre} {nominal}( {post}|), {graded}
  2* {pre} {pre} {head}( {post}|)(,|) {tail}
  {situation}(,|.) what can (i|we) (have|do|eat|go to|get|try|take)?
  ({head}|{heads}|something|somewhere|someone) {post}(,|) {bare}
  (do you|d'you) (do|have|sell|stock) (a |any |){nominal}?
refine: |
  (ok|right|fine|then|in that case|well)(,|) ({bare}|{want} {thing}|{have_you} {things}?)( then||)
  (no|nope|not quite|that's wrong|you misunderstood)(,|.) (i said|i asked for|i wanted|i need) ({bare}|{thing})
  (of those|out of these|among them|from that list)(,|) (which|do any|are any|what) {predicate}?
  4* (what about|how about|and|maybe|ok, what about|then how about|try|let's try|can we try|what if i go for|and what about) ({bare}|{thing}|{post})( then| instead||)(?|)
  3* (actually|on second thought|sorry|no|no wait|hmm|scratch that|wait|oops|i changed my mind|change of plan|no, sorry)(,|.|) ({want} {thing}|{clause}|{bare}|make it {bare}|make that {bare}|i meant {bare}|i said {bare})( instead||)
  3* {have_you} (one|any|anything|something|one like that|the same|any of those|it|that|one of those) {post}( instead| too| as well| though||)?
  2* (only|just|show only|only show me|just show me|narrow it down to|filter by|limit it to|keep it|stick to) ({bare}|the {pre} ones|the ones {post}|those {post})
  2* (and|also|oh and|oh, also|plus|but|one more thing,|i forgot to say,|i should add that) ({clause}|{post})
  3* {clause}
  2* {bare}( please| then| instead| though|?||)
  (any|are there any|got any) {pre} ones?
  (same|the same|same thing|like that|something similar)(,|) but {tail}
  (does it come|is there one|can i get it|can i have one|do they come|do you do it) {post}?
  (switch|change it|change that|swap) to {bare}
  2* {widen}
  (that|it|this one) is (not|n't) what i (asked for|want|meant)(,|.) ({want} {thing}|{clause})
  2* {swap}
  6* {post}( please| ideally| then| only| if possible| though|?||||)
  3* (and |but |ideally ||||){measured}( please| ideally|?|||)
  2* ({pre}|a {pre} one|{pre} ones)( only| please| ideally| preferably| only please| would be {good}| then)
  (a|an) {nominal}( please| ideally| would be {good}| if possible|)
  (i'd|i would|we'd) (prefer|rather have|rather see|feel better with) (a {nominal}|{nominals}|{pre})
  2* (never mind|forget that|forget it|scrap that|hmm no|ok never mind)(,|.) ({want} {thing}|show me {things}|{have_you} {things}?|what about {nominals})( instead||)
  2* (which ones|which|who|which {heads}|which {pre} {heads}|which of them|any that|what) (do|does|are|is|have|can)( then||)?
  ({have_you} |{want} ||)(anything|something|one) (similar|like that|like it|like {entity})(,|) (but |only |but a bit ){unlike}(?|)
  (any of them|any of those|are any|any) ({pre}|{post})?
  (ok|fine|alright|right)(,|) {bare} then
  (anything|something) like {entity}(?|)
unspecific: |
  (what can you tell me about|i'd like some information on|i'm enquiring about|i have some questions about|i'm thinking about|do you do|do you know about) (your |the ||)[topic:$nouns](?|)
  5* {want} {a} [topic:$noun]
  3* {have_you} [topic:$nouns]?
  [topic:$nouns](| please|?)
  ({a} |)[topic:$noun](| please)
  (i'm interested in|tell me about your|let's talk about|what about|how about|now for|and now|back to the|i have a question about|can we look at) [topic:$nouns]
  (can you help me|help me|i need help to|could you help us) (find|choose|pick|get|look for) {a} [topic:$noun]
  (i want to|i'd like to|can i|we'd like to|i'm hoping to) (rent|hire|buy|get|book|find|reserve|try) {a} [topic:$noun]
  (i also need|we also want|i'll also need|next i need|now i need|and i'd like) {a} [topic:$noun]( too| as well||)
  (which|what) [topic:$noun] (would you|do you|can you) (recommend|suggest)?
  (what do you recommend|any recommendations|any suggestions|what would you suggest|recommend me something|surprise me|just pick one|you choose|pick one for me|anything will do|any is fine, just pick one)<describe>
want: |
  (may i|might i|would it be possible to) (have|get|see|find|ask for)
  (i need help finding|help me find|i'm struggling to find|we've decided on|i've come about|i'm here for|i'm enquiring about|hook me up with|point me to|i could do with|what i need is|what i'm after is|ideally i'd get|all i want is)
  3* (i'm|i am|we're|we are) (looking for|after|searching for|interested in|hoping for|hoping to find|trying to find|in the market for|thinking of|thinking about|keen on|in need of|on the lookout for|considering|shopping for)
  3* (i|we) (need|want|would like|would love|would prefer|fancy|could use|require|just want|really need|only want|prefer|was hoping for|was thinking of|quite like the idea of)
  2* (i'd|we'd) (like|love|prefer|rather have|like to see|like to find|be interested in|be happy with|go for)
  2* (i want|i'd like|we want|i need|we would like|i'm hoping|looking|i'm planning) to (rent|hire|buy|get|find|try|take|do|join|see|adopt|book|order|watch|learn about|stay in|visit)
  3* (find me|show me|get me|give me|find|suggest|recommend|search for|look for|please find|find us|gimme|look up)
  2* (can|could|would) you (find|find me|show me|recommend|suggest|get me|help me find|look for|point me to|check for)
  (can i|could i|may i|can we) (get|have|see|rent|hire|find)
  2* (looking for|need|want|after|searching for|interested in|hoping for|wanna get)
  (my|our) $relative (wants|needs|would like|is looking for|is after|has asked for|would love)
  (where can i find|any chance of|how about|what about|i wonder if you have|i was wondering if you had|let me see|let's see|let's go with)
have_you: |
  5* (do you have|have you got|do you guys have|do u have|you got|got|do you happen to have|would you have|don't you have)
  3* (is there|are there|might there be|would there be)
  2* (do you|do you also) (sell|stock|offer|do|rent|run|carry|know of|list)
  (can you tell me if you have|i wanted to know if there are|could you check whether you have|what do you have in the way of|what have you got for|can you recommend)
thing: |
  (two|three|2|a couple of|a few) ({pre} |)[topic:$nouns]( {post}|)
  5* {a} {pre} {head}
  5* {a} {head} {post}
  4* {a} {pre} {head} {post}
  2* {a} {pre}(,| | ) {pre} {head}
  2* {a} {head} {post}(,| and| |, and| but) {post}
  {a} {pre} {pre} {head} {post}
  {a} {pre} {head} {post}(,| and| ) {post}
  3* (something|anything|one|somewhere|someone) {post}
  2* (something|anything) {pre}
  2* (something|anything) {pre}( and|,| but| ) {post}
  4* {a} {nominal}
  3* {a} {nominal} {post}
  3* {a} {pre} {nominal}
  {a} {pre} {nominal} {post}(,| and| ) {post}
  2* the {superlative} ({head}|{nominal}|{pre} {head})( you have| you've got| available| there is| {post}| {post}||)
things: |
  6* {thing}
  2* (any|some|) {pre} {heads}
  2* (any|some|) {heads} {post}
  (any|) {pre} {heads} {post}
  3* (any|some|) {nominals}( {post}| in stock| available| at all| left| at the moment|||)
  (any|) {pre} {nominals}
  2* anything {post}( and {post}|||)
a: |
  12* (a|a|an)
  (a|some) (nice|decent|lovely|suitable|new|simple|proper|little|solid)
  (any|some|one|a kind of|some sort of)
head: |
  (ride|spot|getaway|machine|runaround|pick|deal|offer|match|little number|companion|activity)
  7* [topic:$noun]
  2* one
  (option|place|model|thing|item)
heads: |
  6* [topic:$nouns]
  2* ones
  (options|places|models|stuff)
tail: |
  2* {post}
  {pre}
  {bare}
good: (good|great|nice|fine|perfect|ideal|lovely|best|ok)

# Each rule from here on draws a column, and then takes the shapes for its kind or its concept.
nominal.text: |
  6* [is:$value]
  [is:$value] or ({a} |)[is:$value2]
nominal.name: "[is:$part]"
nominal.foreign: "[is:$thing]"
nominals.text: |
  5* [is:$values]
  [is:$values] (or|and) [is:$value2]
nominals.name: "[is:$part]"
nominals.foreign: "[is:$things]"
pre.text: |
  10* [is:$value]
  2* [is:$value] or [is:$value2]
  non(-| )[not:$value]
pre.list: |
  [is:$value]
  [not:$value](-| )free
pre.flag: |
  4* [is:$label]
  [is:$label](-| )friendly
  non(-| )[not:$label]
pre.number: |
  [is:(one|single)(-| )$unit]
  [is:$n(-| )$unit]
  [is:$n $unit]
pre.year: "[is:$n]"
pre.price: |
  4* {graded}
  sub(-| )[below:$n]
pre.time: "[is:$period]"
pre.date: "[is:$month]"
pre.graded: "{graded}"
pre.foreign: |
  3* [is:$quality]
  [is:$thing]
graded: |
  6* (|||fairly|really|very|pretty|reasonably|nice and|relatively|super) [prefer:$adj]
  [prefer:(low|high)(-| )$label]
  not (too|very|so) [avoid:$adj]
superlative.graded: |
  6* [prefer:$adjest]
  [prefer:least $adj]
superlative.number: "[prefer:(lowest|highest|best|top)(-| )$label]"
superlative.foreign: "[prefer:(most $quality|$qualityest)]"
post.text: |
  (without|with no|minus|avoiding|that's anything but|unless it's|so long as it isn't|which isn't) (the |a ||)[not:($value|$values)]
  (suitable for|good for|aimed at|to do with|focused on|in the style of|like a|such as) [is:($value|$values)]
  5* (in|with|from|for|on|by|at|of|in the|by the|near the|at the|on the|about|near|around|made by|from the) [is:$value]
  3* (that is|that's|which is|that are|that's a|that does|that has) [is:$value]
  2* (with|in|of|in the|with a) [is:$value] $label
  (with|whose|where the) $label (is|of|) [is:$value]
  (in|with|from|that is|that's|either|in either) [is:$value] or (in |maybe |else |)[is:$value2]
  (in|from|that is) [is:$value], [is:$value2] or [is:$value]
  3* (that is not|that isn't|that's not|which is not|that aren't|but not|not|but no|and not|just not) (a |in |the |in the |from ||||)[not:$value]( one|||)
  2* (except|other than|apart from|besides|but|excluding|aside from|anything but|as long as it's not|anywhere but|anywhere except|outside|away from|except for) (the |a ||)[not:$value]
  (that is not|that isn't|not|except|neither|other than) [not:$value] (or|nor|and) [not:$value2]
  2* (for|for the|for a|for my|to go in the|that suits|that deals with|that does|who does|who works|that's good in|where i can get) [is:$value]
  (not|just not|but not|nothing|nowhere) (at|in|near|from|by|on|with) (the |a ||)[not:$value]
  (that doesn't|that won't|that does not|that can't) (need|involve|use|have|require|go near) [not:$value]
post.place: |
  5* (in|at|near|by|around|close to|next to|on|based in|located in|over in|not far from) (the |)[is:$value]( area||||)
  (not|but not|anywhere but|except) (in|at|near|by) (the |)[not:$value]
  (in|near|by) (the |)[is:$value] or (the |)[is:$value2]
post.person: (with|by|taught by|run by|from|led by|written by) [is:$value]
post.origin: (from|leaving from|out of|departing) [is:$value]
post.destination: (to|going to|into|for) [is:$value]
post.day: |
  4* (on|on a|for|this|every|that runs on|at the|on the) [is:$value]
  (on|for) [is:$value] or [is:$value2]
  (not on|except|but not on|any day but|other than) [not:$value]
post.list: |
  6* (with|that has|which has|that comes with|including|that includes|having|with a|that have|that offers|featuring|that speaks|in|for) [is:$value]
  2* (with|that has|with both) [is:$value] (and|&|plus|and a|as well as) [is:$value2]
  (with|that has) (either |)[is:$value] or [is:$value2]
  2* (without|with no|that doesn't have|that has no|free of|minus|that does not need|but no) (a |any ||)[not:$value]
  (with|that has) [is:$value] but (no|not|without) [not:$value2]
  2* (for|for the|for a|good for|good with|that goes with|to go with|where i can see|that works on|who works|that does|that knows|available in|ok with) [is:$value]
  (but |)nothing (with|containing|that has|that needs) [not:$value]( in it|)
post.flag: |
  (that|which|where) (you can|i can|we can|will|can) [is:$label]
  7* (with|that has|with a|that is|that's|which has|that allows|that takes|that offers|where i can bring my|suitable for|that accepts|that comes with|that does|good with|ok with|that are|for) [is:$label]
  (with|where) [is:$label] (included|allowed|available|on site|is provided|are welcome)
  3* (without|with no|that isn't|that is not|that doesn't have|not|that does not allow|without a|but no) [not:$label]
  (that works with|where i can take the|that i can bring the|safe for|that's ok for|that welcomes|friendly to|that is safe around|that comes) [is:$label]
  (that won't|that doesn't|that can't) (involve|need|have|allow) [not:$label]
post.number: |
  6* (with|that has|having|of|that have|which has) {bound}
  2* {bound}
  3* (with|with a|with the|whose|where the) $label (of |is |||){bare_bound}
  2* with (the |a ||)[prefer:(low|high|lowest|highest|most|fewest|least|good|best|decent|small|big|large|lots of|plenty of|few) $label]
  (with|that has) (only a|just a|very) [prefer:few $label]
post.price: |
  8* (for |at |priced |costing |that costs |that is |that's |||||){bare_bound}( a day| per night| a month| each| per person| an hour| in total| or so||||||||)
  (within|on|for|with) (a|my|our) (budget of [at_most:$n]|[at_most:$n] budget)
  (on a [prefer:budget]|on a [prefer:tight budget]|at a [prefer:(good|low|reasonable) price]|that won't [prefer:cost] (much|a lot)|for the [prefer:lowest price])
  (that won't|that doesn't|that does not) cost (me |)(more than|over) [at_most:$n]
  that (is|'s) [is:free]
post.year: |
  3* (from|made in|built in|registered in|released in|of) [exactly:$n]
  3* (from |)[at_least:$n] (or newer|or later|onwards|on|and up|and newer|plus)
  (from |)[at_most:$n] (or older|or earlier|or before)
  3* (newer than|after|later than|post|made after|from after|more recent than|younger than) [above:$n]
  2* (older than|before|earlier than|pre|from before|built before) [below:$n]
  2* (no older than|not older than|since|from at least|not before|nothing older than) [at_least:$n]
  (no newer than|up to|not after|no later than) [at_most:$n]
  (from |made |)between [at_least:$low] and [at_most:$high]
  (less than|under) [below:$count years] old
  (no more than|at most) [at_most:$count years] old
post.age: |
  (under|younger than|less than|below) [below:$n( years| years old| year old||)]
  (over|older than|more than|above) [above:$n( years| years old||)]
  (aged|that is|who is) [exactly:$n( years old||)]
  (no older than|up to|at most) [at_most:$n( years||)]
post.capacity: |
  6* for [at_least:$n( people| persons| adults| guests| of us||||)]
  3* (that|which|to|that can|that will) (sleeps|sleep|seats|seat|fits|fit|holds|take|takes|accommodates) (at least |||)[at_least:$n( people||)]
  (for|big enough for|with room for|with space for|suitable for) (a family of|a group of|a party of|the|) [at_least:$n]
  for (a |)[at_least:(couple|two)]
post.rating: |
  (rated|with a rating of|scoring|reviewed) {bare_bound}
  (with|that has) [prefer:(good|great|the best|high|top|excellent) (reviews|ratings|rating)]
post.graded: |
  (with|that has) [prefer:(lots of|plenty of|a lot of|loads of|little|low|high) $label]
  3* (that is|that's|which is|but|and) {graded}
  2* (that isn't|that's not|not|but not|nothing|and nothing|that is not) (too|very|that|overly|so) [avoid:$adj]
  as [prefer:$adj] as possible
  2* (that is |that's ||)$low_adjer than [below:$n]
  2* (that is |that's ||)$high_adjer than [above:$n]
  (no|not) $high_adjer than [at_most:$n]
  (no|not) $low_adjer than [at_least:$n]
  on the [prefer:$adjer] side
post.time: |
  [at_most:$n] (or earlier|or before|at the latest)
  [at_least:$n] (or later|onwards|at the earliest)
  ($label |)(at most|up to) [at_most:$n]
  ($label |)at least [at_least:$n]
  3* (that starts |starting |leaving |that leaves |$label |||)(after|from|later than|no earlier than|not before|at or after) [at_least:$n]
  3* (that starts |starting |arriving |that ends |$label |||)(before|earlier than) [below:$n]
  2* (that starts |arriving |$label |||)(by|no later than|not after|until) [at_most:$n]
  2* (that starts |starting |$label ||)at [is:$n]
  (around|at about|at around|near) [about:$n]
  (between [at_least:$low] and [at_most:$high]|from [at_least:$low] to [at_most:$high])
  3* (in the|for the|during the|this) [is:$period]
  (not in the|but not in the|except) [not:$period]
post.date: |
  2* (available |free |ready |starting |that can start |)(on or before|at the latest by|up to|not later than|not after) [at_most:$n]
  (available |starting |)(not before|since|not earlier than|as of) [at_least:$n]
  [at_most:$n] (or earlier|or before|at the latest)
  [at_least:$n] (or later|onwards|at the earliest)
  2* (that starts |starting |available |$label |||)(after|later than) [above:$n]
  2* (starting |available |$label |||)(from|on or after|no earlier than) [at_least:$n]
  2* (that starts |starting |available |$label |||)(before|earlier than) [below:$n]
  2* (available |ready |$label |||)(by|no later than|until) [at_most:$n]
  2* (on|for|that is on) [is:$n]
  2* (in|during|for|sometime in) [is:$month]
  between [at_least:$low] and [at_most:$high]
post.foreign: |
  5* (with|with a|that has|that has a|that comes with|including|near the|by the|in|in the|from|for) [is:$thing]
  2* (that is|that's|which is|in) [is:$quality]
  (without|with no|but not|that isn't) [not:($thing|$quality)]
  (with|that has) (at least [at_least:$count $things]|[is:$count $things]|more than [above:$count $things])
  3* (for|for the|for a|in|near|from|about|that does|who does|that works on|where i can) [is:($thing|$town|$pursuit|$pursuit)]
  (with|that has) (a bit of|some|plenty of|a good|a decent) [is:$thing]
bound: |
  4* [is:$n $units]
  3* (at least|a minimum of|minimum|min|no fewer than|no less than|not less than|not under) [at_least:$n $units]
  2* [at_least:$n $units] (or more|minimum|at least|and up|or above|or over|or better|min|plus|or higher)
  [at_least:$n (or more|+|plus) $units]
  3* (at most|a maximum of|maximum|max|no more than|up to|not more than|not over|within) [at_most:$n $units]
  2* [at_most:$n $units] (or less|or fewer|maximum|at most|max|tops|or under|or below|at the most)
  [at_most:$n or (fewer|less) $units]
  3* (more than|over|above|upwards of|greater than|>) [above:$n $units]
  4* (less than|under|fewer than|below|<) [below:$n $units]
  (exactly|precisely|just|only) [exactly:$n $units]
  (about|around|roughly|approximately|close to) [about:$n $units]
  2* (between [at_least:$low] and [at_most:$high $units]|[at_least:$low] (to|-) [at_most:$high $units]|from [at_least:$low] to [at_most:$high $units])
  [is:$low] or [is:$high $units]
  (more than [above:$low] but (less|fewer) than [below:$high $units]|at least [at_least:$low] (and|but) (at most|no more than) [at_most:$high $units])
bare_bound: |
  6* (under|below|less than|lower than|beneath|<|just under|anything under) [below:$n]
  4* (over|above|more than|higher than|greater than|>|north of|in excess of) [above:$n]
  4* (at most|up to|no more than|max|maximum|not more than|not over|nothing over|not above|no higher than|within|not exceeding|capped at|<=) [at_most:$n]
  3* (at least|from|minimum|min|no less than|not under|not below|starting at|no lower than|>=) [at_least:$n]
  2* [at_most:$n] (or less|or under|max|tops|at most|or below|maximum|or lower|and under|at the very most)
  2* [at_least:$n] (or more|or above|plus|+|and up|or over|minimum|or higher|upwards|and above|or better)
  2* (about|around|roughly|approximately|near|close to|in the region of|somewhere around|circa) [about:$n]
  3* (between [at_least:$low] and [at_most:$high]|from [at_least:$low] to [at_most:$high]|[at_least:$low] (to|-) [at_most:$high]|in the [at_least:$low] (to|-) [at_most:$high] range)
  (over [above:$low] (but|and) under [below:$high])
  exactly [exactly:$n]
bare.text: |
  8* [is:$value]
  2* [is:$value] (or|/|or maybe) [is:$value2]
  2* (not|no|not a|anything but|no more|except|nothing) [not:($value|$values)]( one| ones||||)
  $label(:| | =| is) [is:$value]
  [is:$value] $label
  (a|the|in|in the) [is:$value]( one|)
  [is:$values] only
  (not|nowhere|nothing) (at|in|near|by|from|with) (the |a |)[not:$value]
  (help with|something for|something about|anything on) [is:$value]
bare.list: |
  4* (with |||)[is:$value]
  (no|without) [not:$value]
  (nothing|not) with [not:$value]
bare.flag: |
  4* (with |||)[is:$label]( allowed| ok| included| needed|||||)
  (no|without|not) [not:$label]
bare.number: |
  4* {bound}
  3* $label(:|||) {bare_bound}
  $label(:| of| ) [is:$n]
  [prefer:(low|high|lowest|highest|most|max|best) $label]
  [is:$n]
  no $label (over|above) [at_most:$n]
bare.price: |
  5* {bare_bound}
  (budget|max price|max budget|limit)( is| of|:|) [at_most:$n]
  [at_most:$n] budget
bare.year: |
  [is:$n]
  3* {its_post}
bare.capacity: |
  [at_least:$n (people|of us|adults|guests)]
  (sleeps|seats|for) [at_least:$n]
bare.graded: |
  [prefer:$adj] (to|for|from) (the |)$label
  {its_post}
  3* {graded}
  [prefer:$adjest]
  (nothing|not) too [avoid:$adj]
  ([prefer:$adj] as possible|[prefer:$adjer] the better|[prefer:$adj] ones)
bare.time: |
  3* {its_post}
  [is:$period]
bare.date: "{its_post}"
bare.name: "[is:$part]"
bare.foreign: |
  [is:($thing|$quality|$things)]
  (in|for|near|by the|with a) [is:($town|$pursuit|$thing)]
predicate.text: |
  4* (is|are|is a|are in|is in|are from|come in|are at|is by the|do|teach|teaches|run on|are on|use) [is:$value]
  (is not|isn't|aren't|are not) (a |in ||)[not:$value]
predicate.list: |
  4* (has|have|come with|comes with|include|includes|offer|speak|speaks|have a|use) [is:$value]
  (don't have|doesn't have|have no|do not need) [not:$value]
predicate.flag: |
  4* (has|have|is|are|allow|allows|offer|take|accept|have a|are good with) [is:$label]
  (don't have|doesn't have|aren't|is not) [not:$label]
predicate.number: |
  2* (has|have) {bound}
  2* (has|have|has got|offers|gets) the [prefer:(most|fewest|least|lowest|highest|best|biggest|smallest|longest|shortest) $label]
predicate.price: |
  2* (cost|costs|are|is|go for|can i get for) {bare_bound}
  [prefer:(costs|cost) the (least|most)]
predicate.capacity: |
  (sleep|sleeps|seat|seats|fit|fits|can take|can hold) [at_least:$n( people|)]
  [prefer:(sleeps|seats|holds|fits) the most( people|)]
predicate.graded: |
  3* (is|are) (the |)[prefer:$adjest]
  (is|are) [prefer:$adj]
predicate.time: (start|starts|leave|are|run|is) {its_post}
predicate.date: (start|starts|are|is) {its_post}
predicate.foreign: |
  (has|have|come with|have a) [is:$thing]
  (is|are) [is:$quality]
clause.text: |
  4* (it (must|should|has to|needs to|ought to) be|i'd like it to be|make it|it's got to be|must be|has to be|preferably|ideally|i want it|it should be in|i need it in) (a |the |||)[is:$value]
  3* (i|we|my $relative) (like|love|prefer|only like|really like|enjoy|am into|would prefer|am a fan of|usually go for|always choose|am interested in|live in|live near|want to learn|want to try) (the |||)[is:($value|$values)]
  2* the $label (should be|must be|has to be|needs to be|is|i want is) [is:$value]
  2* [is:$value] (would be {good}|is a must|is my favourite|is what i want|sounds {good}|is preferred|please|if possible|suits me)
  (either |)[is:$value] or [is:$value2] (is fine|would do|would be ok|works|are both fine|, i don't mind which)
  (i don't mind|i'm happy with|i'd take|i'm fine with|it can be) (either |)[is:$value] or [is:$value2]
  4* (i|we) (don't want|do not want|don't like|hate|can't stand|am not keen on|dislike|would rather avoid|am not interested in|can't do|don't fancy|am sick of|won't take|can't use|never want|am not a fan of) (a |the |any |anything ||)[not:($value|$values)]
  2* (it (must not|shouldn't|can't|should not|cannot|mustn't) be|definitely not|please no|just not|rule out|exclude|leave out|avoid|skip the|get rid of the|nothing in|none of the) (a |in |||)[not:($value|$values)]( ones|||)
  [not:($value|$values)] (is out|is no good|won't work|is not for me|are out of the question|doesn't suit me|is a no)
  any $label (but|except|other than|apart from) [not:$value]
  (i (used to have|had|already have|have tried|currently have)|my last one was) (a |)$value(,| and| but) (now i want|i'd like|this time i want|i'm after) (a |)[is:$value2]
  2* (and |)it (can't|mustn't|shouldn't|must not|cannot) (need|have|involve|be in|be from|use) [not:$value]
  (i|we) (don't|can't|won't|do not) (eat|do|drink|use|handle|get to|go to) [not:$value]( or [not:$value2]||)
clause.list: |
  4* (it (must|should|has to|needs to) have|i need|i want|must have|needs|it should come with|i can't do without|i'd like it to have|make sure it has|i can't live without|they should speak|it has to include) (a ||)[is:$value]( and [is:$value2]||)
  2* [is:$value] (is a must|is essential|would be {good}|is important|is required|would be a bonus|matters to me)
  2* (i don't want|i'm allergic to|it must not have|i can't have|it shouldn't have|i hate|i don't own) (any |a ||)[not:$value]
  (i'm|she's|my $relative is) (allergic|intolerant) to [not:$value]
  (i have|my $relative has) a [not:$value] (allergy|intolerance)
  (i|we) (don't|can't) (eat|have|do|use) [not:$value]( or [not:$value2]||)
clause.flag: |
  4* (it (must|should|has to|needs to) (have|be|allow|offer|take)|i need|we need|must be|must have|i'd like it to be|make sure it's|we'll need|it's important that it is) (a |||)[is:$label]
  2* [is:$label] (is a must|is essential|would be {good}|is important|is required|must be allowed|should be included)
  2* (i have|we have|i've got|we're bringing|i'm coming with|i use|we will have) (a|two|our|my|a small|young) [is:$label]
  2* (i don't want|it must not be|it shouldn't have|i'd rather not have|i prefer no) [not:$label]
  (he|she|my $relative) (needs|uses|needs to|has to have|has a|wants) [is:$label]
  (we|i) (hate|can't stand|don't like) [not:$label]( [topic:$nouns]|)
clause.number: |
  4* (it (must|should|has to|needs to) have|i need|i want|must have|we need|needs|i'd like) {bound}
  3* (the |)$label (should be|must be|has to be|needs to be|can be) {bare_bound}
  (i don't want|i don't need|it shouldn't have|it can't have|it must not have) (more than|over) [at_most:$n $units]
  (i don't want|it shouldn't have|it can't have) (less than|fewer than|under) [at_least:$n $units]
  the $label (can't|shouldn't|must not|should not) (be over|be more than|exceed|go above) [at_most:$n]
  the $label (can't|shouldn't|must not) (be under|be less than|go below) [at_least:$n]
  (keep the|i want the) [prefer:$label (low|high|as low as possible)]
  [prefer:(low|high|good) $label] (is important|matters most|is a priority|would be {good})
clause.price: |
  4* (my|our|the) (budget|limit|max|maximum|ceiling|price limit|top price) is (about |around |only |roughly ||||)[at_most:$n]
  4* (i|we) (can|could|can only|want to|am willing to|would like to|am happy to) (spend|pay|afford|go to|stretch to|go up to) (up to |at most |about ||)[at_most:$n]
  3* (i|we) (don't want to|can't|cannot|won't|would rather not|do not want to) (spend|pay|afford|go) (more than|over|above) [at_most:$n]
  2* (i have|i've got|we have|i only have|i've saved) (about |around ||)[at_most:$n]( to spend| to play with| in total|)
  (i want to|i'd like to|we hope to) (spend|pay|keep it|stay) {bare_bound}
  (keep it|it should be|it has to be|it must cost|it needs to be) {bare_bound}
  (i'm|we're|i am) on a [prefer:(tight |small |limited |)budget]
  (raise|increase|lower|up|change|bump) (the|my) (budget|limit|price) to [at_most:$n]
  what can i get for [at_most:$n]?
clause.capacity: |
  4* (there are|there will be|we are|we're|there's|it's for|we'll be) [at_least:$n( of us| people| adults| in total|)]
  2* (we're|we are|it's for) a (family|group|party) of [at_least:$n]
  2* (it (must|should|has to|needs to)|needs to|must) (sleep|seat|fit|hold|take) (at least ||)[at_least:$n( people|)]
  (i|we) need (room|space) for [at_least:$n]
clause.year: (it should be|it must be|i want it|i'd like one|nothing but) {its_post}
clause.graded: |
  2* (it (should|must|has to|needs to) be|i'd like it|i want it|make it|keep it) {graded}
  2* (i don't want|i can't have|i don't need|i'd rather not have) (anything|one|something|it) (too |very ||)[avoid:$adj]
  the [prefer:$adjer] the better
  (it shouldn't be|it can't be) too [avoid:$adj]
clause.time: |
  2* (it (should|must|has to) (start|be|leave)|i can only do|i'm free|i am only available|i want to go|i need to leave) {its_post}
  (i can't (do|make|come)|i'm not free|i'm busy|i work) (in the |)[not:$period]
  (i finish work at|i can't get there before|i'm busy until) [at_least:$n]
clause.date: (it (should|must|has to) (start|be)|i'm free|i need it|i want to go|i'd like to start) {its_post}
clause.day: |
  (i can only do|i'm free on|i am only available on|it has to be on|i'm off on) [is:($value|$values)]
  (i can't do|i'm busy on|i can't make|i work on|i'm not free on) [not:($value|$values)]
clause.foreign: |
  3* (it (must|should|has to|needs to) have|i need|must have|i'd like it to have) (a |)[is:$thing]
  2* (it (must|should|has to|needs to) be|i'd like it|make it|preferably) [is:$quality]
  [is:$thing] (is a must|would be {good}|is essential)
  (i don't want|no) [not:($thing|$quality)]
  (i'm allergic to|i don't eat|i can't handle|i can't stand|i hate) [not:($thing|$things|$pursuit)]
  (i|we|my $relative) (need|needs|want|would like) (help with |to try |||)[is:$pursuit]
widen.text: |
  3* (or|or maybe|or else|or even|or perhaps) (a |in ||)[also:$value]
  3* (a |)[also:$value] (is fine too|would also do|works as well|is ok too|would be fine as well|is also an option|too)
  2* (also include|include|add|i'd also consider|i would also take|i'm also open to|throw in) [also:($value|$values)]( too| as well||)
swap.text: |
  3* (not|no|i don't want|forget) [not:$value](,| but|, i want|, i meant|. make it| -) [is:$value2]
  3* (i want |make it |i meant |i'd prefer ||)[is:$value](,|) (not|rather than|instead of|and not) [not:$value2]
  (instead of|rather than) [not:$value](,|) (show me|try|i'd like|how about) [is:$value2]
drop.any: |
  3* (i don't (care|mind) about|forget about|forget|never mind|ignore|drop|remove|scrap|don't worry about|i'm not bothered about|i'm flexible on|take off|no preference on|leave out) (the |my ||)[any:$label]( filter| limit| requirement| thing|||||)
  3* (the |)[any:$label] (doesn't matter|does not matter|is not important|isn't an issue|is irrelevant|can be anything|is flexible|is no longer needed|is up to you)
  3* (any|whatever|whichever) [any:$label]( is fine| will do| is ok| works| then||)
  (regardless of|no matter the|no limit on|without the limit on|i don't care what|i don't mind which) [any:$label]
drop.text: |
  2* it (doesn't have to|does not need to|needn't|need not) be (a |in ||)[any:$value]
  (forget|drop|remove|never mind|forget about|ignore) (the |)[any:$value]( filter| part| bit| thing||)
  not necessarily [any:$value]
drop.list: (i don't need|i can do without|forget|drop|no need for|i can live without|never mind) (the |)[any:$value]( after all||)
drop.flag: (i don't need|i can do without|no need for|it doesn't need|it doesn't have to be|we don't really need) (the |)[any:$label]( after all||)
drop.price: |
  [any:(money|price|cost)] is (no object|not a problem|not an issue)
  (no|forget the|ignore my|there's no|i have no) [any:budget]( limit|)
drop.place: ([any:location] is not important|any [any:area] is fine|i don't mind [any:where]( it is|))
order.graded: |
  (is (that|this|it)|are you sure that's) (really |)the [prefer:$adjest]( one| you have| you've got||)?
  (what's|and|show me|what about) the (next|second) [prefer:$adjest]( one|)?<more>
  (i just want|all i care about is|i only want|whatever is|whichever is|give me whichever one is) (the |)[prefer:$adjest]
  5* (which|what|which one|which {head}|which of them|who|what {head}) (is|'s) (the |the |your |)[prefer:$adjest]( one| {head}||)( you have| you've got| available||||)?
  3* ({want}|i'll go for|just give me|and|what about) the [prefer:$adjest]( one| {head}| option| you have|)
  2* (the |)[prefer:$adjest]( one| {head}| first||)( please|?||)
  2* (what|which) (is|'s) (the|your) [prefer:$adjest] ({nominal}|{pre} {head}|{head} {post}|one {post})?
  (what|which) (is|'s) the [prefer:least $adj]( one| {head}|)?
  (sort|order|rank|list|show) (them|those|the {heads}|) (by |from |with the ||)[prefer:$adjest]( first|)<list>
  (what are|show me|list) (the|your) (three |3 |five |top ||)[prefer:$adjest] {heads}<list>
  (what|which) (is|'s) the [prefer:$adjest]( one| {head}|) (overall|of all|in the whole list|of everything you have|out of all of them, any kind)?<restart>
  2* (how much is|what's the price of) the [prefer:$adjest]( one| {head}|)?
  (and|what about|now) the [prefer:$adjest]( one|)?
  (who's|who is|what's) your [prefer:$adjest]( {head}|)?
order.number: |
  (and|what about|and which has) the [prefer:(most|fewest|least|lowest|highest)]?
  4* (which|what|which one|which {head}|who) (has|has got|offers|comes with) the [prefer:(most|fewest|least|lowest|highest|best|biggest|smallest|largest|longest|shortest) $label]?
  2* ({want} |)the (one|{head}) with the [prefer:(most|fewest|least|lowest|highest|best) $label]
  2* (what|what's|which is) (is |)(the|your) [prefer:(lowest|highest|best|maximum|minimum|top) $label]( you have| available||)?
  2* (sort|order|rank|arrange|sort them|list them|order those|can you sort them) by [prefer:$label( ascending| descending|, lowest first|, highest first||||)]<list>
order.time: (what|which|when) (is|'s) the [prefer:(earliest|latest|first|next)]( one| {head}|)?
order.date: (what|which|who) (is|'s|starts|is available) (the |)[prefer:(earliest|latest|soonest)]( one| {head}|)?
order.foreign: |
  (which|what|which one) (is|'s) the [prefer:(most $quality|$qualityest|best)]( one| {head}|)?
  (which|which one) has the [prefer:(best|biggest|most) $thing]?
further.graded: |
  5* ({have_you} |{want} ||)(anything|something|one|any) (a bit |a little |slightly |even |much |||||)[beyond:$adjer]( than that| than this one| than this| please| though|||||)(?|)
  2* ({have_you}|{want}) a [beyond:$adjer] {head}(?|)
  (any|are there|got any|show me) [beyond:$adjer] {heads}(?|)
  (a bit |even |||)[beyond:$adjer]( please|?|)
  4* (that's|that is|it's|it is|hmm,|that one is|they are|sounds|seems|way|still) (a bit |a little |far |way |much |||)too [too:$adj]( for me| for us|||)
  (that's|it's|that is|seems) (a bit|rather|quite|a little|kind of) [too:$adj]( for me| for us|)
  2* (that's |it's ||)too [too:$adj](,|.) (anything|{have_you} something|is there one) (else|[beyond:$other_adjer])?
  (that's|it's|that is|it is) not [beyond:$adj] enough
  ({have_you} |)(anything|something) [beyond:less $adj](?|)
  2* ({have_you} |{want} ||)(anything|something|{a} {head}) [beyond:$adjer] than {entity}(?|)
  (anything|something) [beyond:$adjer] {post}(?|)
  (nothing|don't you have anything|is there nothing|can you go) [beyond:$adjer]?
  (anything|something|one) a (bit|little|touch) [beyond:less $adj](?|)
further.number: |
  4* ({have_you} |{want} ||)(anything|something|one|any) with (a |||)[beyond:(more|fewer|less|lower|higher|better|bigger|smaller) $label]( than that||)(?|)
  (i need|i want|i'd like|we need) [beyond:(more|fewer|less|a lower|a higher) $label]
  (that's |it has ||)too [too:(many|few|much|little) $label]
  the [too:$label is too (high|low)]
  (that's |)[beyond:not enough $label]
further.price: |
  (that's|it's|that is) (over|above|out of|beyond) (my|our) [beyond:(budget|price range)]
  (i|we) (can't|cannot) [beyond:afford] (that|it|that much)
  ({have_you} |)(anything|something) (that |)[beyond:(costs less|for less money|at a lower price)]?
situation.text: |
  3* (i'm|i am|we're|we are|my $relative is) (a |a complete |a total |a keen |mostly |still a |||)[is:($value|$values)]
  3* (i'm|we're|my $relative is) (into|keen on|mad about|struggling with|studying|interested in|based in|staying near|living in|moving to|used to|curious about|obsessed with|learning|a big fan of|set on|leaning towards|thinking) (the |||)[is:($value|$values)]
  2* (i|we|my $relative) (only drive|only drink|only eat|need help with|want to get into|work in|work near|grew up with|have always wanted|would like to be near|want to be by|dream of|have my heart set on|miss|adore) (a |the |||)[is:($value|$values)]
  2* (i|we|my $relative) (had a bad experience with|am fed up with|never got on with|am not allowed|refuse to have|have had enough of|don't trust|am scared of|have already done|am tired of|have gone off) (a |the |||)[not:($value|$values)]
  (i've been|i'm|my $relative has been) (feeling|dealing with|having trouble with|getting into|doing a lot of|craving) [is:$value]( lately| recently||)
situation.flag: |
  3* (i have|we have|i've got|we've got|we're bringing|we'll have|i'm travelling with|i can't leave) (a|two|our|my|a small|young|three) [is:$label]
  (i|my $relative) (can only do|depend on|rely on|really need|can't manage without) [is:$label]
  (he|she|my $relative) (needs to|has to|likes to|can only) [is:$label]
situation.list: |
  (i|we|my $relative) (only speak|really need|rely on|can't manage without|would use|love having|always use) (a |the ||)[is:$value]
situation.price: |
  (i'm|we're) (a student|not rich|a bit skint|short of cash|saving up)(,| so| and) (it must be|i need it|keep it) [prefer:(cheap|affordable)]
  [prefer:money is tight]
  (i've|we've|i have) (got|saved|put aside|been given) (about |only ||)[at_most:$n]
situation.capacity: |
  (we're|we are|it's for) (a|just a) [at_least:couple]
  (there are|we are|there'll be|we're a group of|we're a family of|i'm bringing) [at_least:$n( of us| people| adults||)]
situation.foreign: |
  (i'm|we're|my $relative is) (into|mad about|interested in|learning|set on) [is:($thing|$things)]
  (i'm|i am|we're|my $relative is) (a bit |very |really |||)[is:$quality]
  (i've been|i'm) (feeling|dealing with|struggling with|craving) [is:$pursuit]( lately|)
unlike: |
  3* {outdoing}
  {tail}
outdoing.graded: |
  3* [beyond:$adjer]
  [beyond:less $adj]
outdoing.number: |
  with [beyond:(more|fewer|less|a lower|a higher) $label]
measured: |
  4* (under|less than|below|within less than|in under|for under|for less than) [below:{amount}]( tall| long| away| wide| each|||||||)
  3* (over|more than|above|upwards of) [above:{amount}]( tall| long| high| wide||||)
  3* (at most|up to|no more than|within|nothing over|max) [at_most:{amount}]( tall| long| away|||||)
  2* (at least|with at least|minimum|no less than|nothing under) [at_least:{amount}]( tall| long| of $thing|'s $aspect|||||)
  2* [at_most:{amount}] (at most|max|tops|or less|at the most|or under)
  [at_least:{amount}] (or more|plus|minimum|at least|and up)
  2* (nothing|no|not|that's no|that isn't) (longer|taller|bigger|heavier|further|higher|dearer|more) than [at_most:$measure]
  (longer|taller|bigger|heavier|higher) than [above:$measure]
  (shorter|smaller|lighter|quicker|closer) than [below:$measure]
  (about|around|roughly) [about:{amount}]( long| tall|||)
  (that takes|that lasts|lasting|that weighs|for|in|that's done in) [is:$measure]
  between [at_least:$count] and [at_most:$measure]
  (from |in |)the last [at_least:$count years]
  (from the |in the |)[is:(80s|90s|70s|2010s)]
  [at_least:$count out of (10|ten)] (or better|or more|and up|)
amount: |
  3* $measure
  $sum
allowance: |
  [at_most:$measure]
  [at_most:$sum]
  [at_most:$count (quid|bucks|pounds|euros)]
post.age_limit: |
  3* (for|suitable for|ok for|that i can take|to do with) (my|a|an|our) [is:$count year old]( son| daughter|||)
  (for|suitable for|good for|ok for) [is:(kids|children|toddlers)]
post.distance: |
  (near|close to|by|not far from|within walking distance of) the [is:$label]
